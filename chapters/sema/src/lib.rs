//! Name, type and consistency analysis.
