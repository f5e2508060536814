//! The exercises from source text to A-normal form, and LLVM.
