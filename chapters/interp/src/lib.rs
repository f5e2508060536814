//! The tree interpreter: the executable definition of the language.

mod interp;

pub use interp::Interp;

/// Each exercise's reference solution.
pub const SOLUTIONS: &[(&str, &str)] = &[("interp", include_str!("interp.rs"))];
