//! The virtual machine.
//!
//! [`load`] verifies bytecode and packs it into [`Op`]s of one size. [`dispatch`] runs those
//! without checking a register, an address or a type.

mod arithmetic;
mod dispatch;
mod load;
mod opcode;

use phasebook_core::prim::{FunctionId, Routine, Scalar};
use phasebook_core::support::Table;

use dispatch::Op;

/// Deeper calls are a stack overflow.
pub const MAX_CALL_DEPTH: usize = 200_000;

/// So are calls that have more registers than this between them, at eight bytes each.
pub const MAX_STACK_REGISTERS: usize = 1 << 27;

/// A verified program, ready to run.
pub struct Executable {
    code: Vec<Op>,
    entries: Table<FunctionId, Option<Entry>>,
    routines: Vec<Routine>,
    /// The most stack slots that any function touches, counted from the start of its frame.
    frame_reach: usize,
}

#[derive(Clone, Copy)]
struct Entry {
    start: usize,
    result: Scalar,
}

impl Executable {
    /// The memory that the code takes.
    pub fn size_in_bytes(&self) -> usize {
        size_of_val(&self.code[..])
    }
}
