//! SSA form, its optimisations, and bytecode.

phases! {
    Middle {}
}
