//! The exercises on SSA form and bytecode.
