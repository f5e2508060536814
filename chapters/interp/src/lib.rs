//! The tree interpreter.
