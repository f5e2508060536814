//! LLVM code generation and its JIT.
