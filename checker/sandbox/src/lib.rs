//! Confines untrusted processes.
