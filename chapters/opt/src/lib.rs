//! SSA form and the optimisations.
