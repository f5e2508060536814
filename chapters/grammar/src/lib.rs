//! First and Follow sets, LL parsing and grammar transformations.

pub mod derivation;
pub mod first_follow;
pub mod first_follow_k;
pub mod ll1;
pub mod lookahead;
pub mod notation;
pub mod predict;
pub mod transform;
pub mod useless;
pub mod why;

/// Each exercise's id, with the source of its reference solution.
pub const SOLUTIONS: &[(&str, &str)] = &[
    ("first-follow", include_str!("first_follow.rs")),
    ("first-follow-k", include_str!("first_follow_k.rs")),
    ("ll1", include_str!("ll1.rs")),
    ("transform", include_str!("transform.rs")),
];
