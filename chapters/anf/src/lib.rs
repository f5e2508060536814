//! A-normal form: the translation from the typed tree, and an evaluator to test it with.

mod anf;
mod evaluate;

pub use anf::Anf;
pub use evaluate::{Stuck, evaluate};

/// Each exercise's reference solution.
pub const SOLUTIONS: &[(&str, &str)] = &[("anf", include_str!("anf.rs"))];
