//! LLVM code generation and its JIT. This is the only crate that links LLVM.

#[cfg(feature = "inkwell")]
pub mod jit;
#[cfg(feature = "inkwell")]
mod llvm;

#[cfg(feature = "inkwell")]
pub use llvm::Llvm;

/// Each exercise's reference solution.
pub const SOLUTIONS: &[(&str, &str)] = &[("llvm", include_str!("llvm.rs"))];
