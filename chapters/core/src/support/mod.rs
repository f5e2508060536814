//! Tools that many phases need and that are no exercise.

mod bit_set;
pub mod flow;
mod table;

pub use bit_set::BitSet;
pub(crate) use table::define_id;
pub use table::{Id, Table};
