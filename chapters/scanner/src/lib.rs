//! flex specifications, and scanning by longest match.
//!
//! [`flex::read`] makes a file into rules, [`automata::Automata`] makes those into DFAs, and
//! [`engine::Engine`] lays them out as one table and runs it. [`scanner`] is the plain algorithm.

pub mod automata;
pub mod engine;
pub mod flex;
pub mod scanner;

/// Each exercise's id, with the source of its reference solution.
pub const SOLUTIONS: &[(&str, &str)] = &[("scanner", include_str!("scanner.rs"))];
