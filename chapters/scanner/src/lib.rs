//! Scanners from flex specifications.
