//! LR(0), SLR, LALR and canonical LR(1) tables, their conflicts, and the parser that runs them.
//!
//! Every grammar here is augmented, and has no useless symbols.

pub mod canonical;
pub mod conflicts;
pub mod examples;
pub mod lalr;
pub mod parser;
pub mod slr;

/// Each exercise's id, with the source of its reference solution.
pub const SOLUTIONS: &[(&str, &str)] =
    &[("slr", include_str!("slr.rs")), ("lalr", include_str!("lalr.rs"))];
