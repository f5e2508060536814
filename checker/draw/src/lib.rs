//! Tables, drawings and diagnostics for people.

pub mod diagnostic;
pub mod escape;
pub mod graph;
pub mod latex;
pub mod middle;
pub mod table;
pub mod theory;
