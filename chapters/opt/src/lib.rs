//! SSA form and the optimisations.
//!
//! Each [`Pass`] does one thing and stands alone. [`evaluate`] runs a program before or after any
//! of them, and counts its steps.

mod clean;
mod copy_prop;
mod cse;
mod dead_code;
mod duplicate;
mod evaluate;
mod fold;
mod inline;
mod inline_hot;
mod layout;
mod licm;
mod pass;
mod repeated_calls;
mod simplify;
mod ssa;
mod tail_calls;

use phasebook_core::anf;
use phasebook_core::middle::BuildSsa;
use phasebook_core::middle::ssa::Program;

pub use copy_prop::CopyProp;
pub use cse::Cse;
pub use evaluate::{Profile, evaluate};
pub use fold::Fold;
pub use inline::Inline;
pub use licm::Licm;
pub use pass::{MAX_INLINE_WEIGHT, Pass, without_unreachable_blocks};
pub use ssa::Ssa;

/// Each exercise's id and reference solution.
pub const SOLUTIONS: &[(&str, &str)] = &[
    ("ssa", include_str!("ssa.rs")),
    ("fold", include_str!("fold.rs")),
    ("copy-prop", include_str!("copy_prop.rs")),
    ("cse", include_str!("cse.rs")),
    ("licm", include_str!("licm.rs")),
    ("inline", include_str!("inline.rs")),
];

/// Builds SSA form and runs [`Pass::DEFAULT_ORDER`]: what the fast engines start from.
pub fn optimise(program: &anf::Program) -> Program {
    Pass::run_all(Pass::DEFAULT_ORDER, Ssa.build_ssa(program))
}
