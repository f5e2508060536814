//! What the benchmarks share: their inputs, the list of phases, and timing against peers.

pub mod peers;
pub mod phases;
pub mod programs;

use phasebook_engine::Compiler;

/// The reference compiler, with LLVM if this build has it.
pub fn compiler() -> Compiler {
    #[cfg(feature = "llvm")]
    let llvm = Some(&phasebook_engine::link_llvm!(phasebook_llvm));
    #[cfg(not(feature = "llvm"))]
    let llvm = None;
    Compiler::new(llvm)
}

/// Runs `work` on a stack as large as the phases expect.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let thread = std::thread::Builder::new().stack_size(phasebook_core::runtime::STACK_BYTES);
    std::thread::scope(|scope| thread.spawn_scoped(scope, work).expect("a thread starts").join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
