//! From source text to the typed tree.
