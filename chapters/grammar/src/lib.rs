//! First and Follow sets, LL parsing and grammar transformations.

pub mod derivation;
pub mod first_follow;
pub mod useless;

/// Each exercise's id, with the source of its reference solution.
pub const SOLUTIONS: &[(&str, &str)] = &[("first-follow", include_str!("first_follow.rs"))];
