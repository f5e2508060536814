//! Tools that many phases need and that are no exercise.

mod bit_set;
pub mod flow;
mod table;

pub use bit_set::BitSet;
/// std's maps and sets with the hash function that rustc uses, which is several times as fast on
/// short keys. Make one with `default()`.
pub use rustc_hash::{FxHashMap, FxHashSet};
pub(crate) use table::define_id;
pub use table::{Id, Table};

/// Does `work` on a stack of [`STACK_BYTES`](crate::runtime::STACK_BYTES), as the checker does.
/// A test of deeply nested input needs that: its own thread's stack is small.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let thread = std::thread::Builder::new().stack_size(crate::runtime::STACK_BYTES);
    std::thread::scope(|scope| thread.spawn_scoped(scope, work).expect("a thread starts").join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
