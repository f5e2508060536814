//! What a program means: its names, its types, and the rules that need both.
//!
//! [`Names`] and [`Types`] attach attributes to the syntax tree. [`check_consistency`] finds the
//! errors that remain, and [`elaborate`] makes the attributed tree into the typed tree.

mod advice;
mod consistency;
mod elaborate;
mod names;
mod types;

pub use advice::suggest_spellings;
pub use consistency::check_consistency;
pub use elaborate::{TOP_LEVEL, elaborate};
pub use names::Names;
pub use types::Types;

/// Each exercise's reference solution.
pub const SOLUTIONS: &[(&str, &str)] =
    &[("names", include_str!("names.rs")), ("types", include_str!("types.rs"))];
