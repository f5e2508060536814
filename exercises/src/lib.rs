//! What students receive: starters, hints and the manifest.
