//! SSA form, its optimisations, and bytecode.
