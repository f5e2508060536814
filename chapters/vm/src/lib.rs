//! The bytecode compilers and the virtual machine.
//!
//! There are two routes to the same bytecode. [`Bytecode`], the exercise, translates A-normal form
//! plainly. [`compile`] starts from optimised SSA form, and is what the `vm` engine uses.
//!
//! ```
//! use phasebook_core::{anf, middle::CompileToBytecode, recorder::record};
//! use phasebook_vm::{Bytecode, Executable};
//!
//! let program: anf::Program = "
//!     pub fn @top.level() -> float {
//!       let t0: int = imul 6, 7
//!       let t1: float = put_int(t0)
//!       yield t1
//!     }"
//! .parse()?;
//! let executable = Executable::load(&Bytecode.compile_to_bytecode(&program))?;
//! let (behaviour, _) = record(&[], 100, |runtime| executable.run(program.main(), runtime).map(drop));
//! assert_eq!(behaviour.output, b"42\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bytecode;
mod fast;
mod machine;

pub use bytecode::Bytecode;
pub use fast::compile;
pub use machine::{Executable, MAX_CALL_DEPTH, MAX_STACK_REGISTERS};

/// Each exercise's id and reference solution.
pub const SOLUTIONS: &[(&str, &str)] = &[("bytecode", include_str!("bytecode.rs"))];
