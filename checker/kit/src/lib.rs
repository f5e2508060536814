//! Writes, builds and checks a student's kit.
