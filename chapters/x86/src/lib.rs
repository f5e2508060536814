//! The x86-64 back end. There are two routes to final code:
//!
//! - the plain one, [`X86`], goes straight from A-normal form and keeps every value on the stack;
//! - the fast one starts from SSA form: [`select`], [`allocate`] (or the textbook's [`Regalloc`]),
//!   [`Schedule`], [`build_frames`], [`Peephole`], [`polish`].
//!
//! [`assemble`] then makes bytes of either.

mod allocate;
mod assemble;
mod frame;
mod peephole;
mod polish;
mod regalloc;
mod schedule;
mod select;
mod x86;

pub use allocate::allocate;
pub use assemble::{Assembled, assemble};
pub use frame::build_frames;
pub use peephole::Peephole;
pub use polish::polish;
pub use regalloc::Regalloc;
pub use schedule::Schedule;
pub use select::select;
pub use x86::X86;

/// Each exercise's id, with the text of its solution.
pub const SOLUTIONS: &[(&str, &str)] = &[
    ("x86", include_str!("x86.rs")),
    ("regalloc", include_str!("regalloc.rs")),
    ("schedule", include_str!("schedule.rs")),
    ("peephole", include_str!("peephole.rs")),
];
