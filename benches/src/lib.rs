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
