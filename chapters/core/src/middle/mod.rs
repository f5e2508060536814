//! SSA form, its optimisations, and bytecode.

pub mod ssa;
