//! The exercises on x86-64.
