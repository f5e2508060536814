//! Tables, drawings and diagnostics for people.

pub mod diagnostic;
pub mod graph;
pub mod table;
