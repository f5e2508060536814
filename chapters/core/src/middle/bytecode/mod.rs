//! Bytecode for a register machine.
//!
//! Each call has registers of its own, as many as its function declares. A register has one type,
//! so the verifier settles what a dynamically typed machine must check as it runs. An instruction
//! reads all its operands before it writes its result.
//!
//! ```
//! use phasebook_core::middle::bytecode::Program;
//!
//! let program: Program = "
//!     pub fn @top.level() -> float {
//!       local r0: int
//!       local r1: float
//!       L0: r0 = move 3
//!       L1: jump_if_zero r0, L5
//!       L2: r1 = put_int(r0)
//!       L3: r0 = isub r0, 1
//!       L4: jump L1
//!       L5: return 0.0
//!     }"
//! .parse()?;
//! assert_eq!(program.verify(), Ok(()));
//! # Ok::<(), phasebook_core::text::ReadError>(())
//! ```

mod text;
mod verify;
mod walk;

use serde::{Deserialize, Serialize};

use crate::prim::{BinaryOp, Division, FunctionId, Position, Routine, Scalar, UnaryOp, Value};
use crate::support::{Id, Table, define_id};

define_id! {
    /// A register of the running call. It may be written any number of times.
    Register, "r"
}

define_id! {
    /// The place of an instruction in its function.
    Address, "L"
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Program {
    /// The last one runs the top-level expressions.
    pub functions: Table<FunctionId, Function>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    /// Whether it may be called from outside the program: a test, or the top level.
    pub is_entry: bool,
    /// The arguments arrive in this many registers, from `r0` up.
    pub arity: usize,
    pub result: Scalar,
    /// Each register's type.
    pub registers: Table<Register, Scalar>,
    /// Runs from `L0`. The last instruction is a `Jump` or a `Return`.
    pub code: Table<Address, Instruction>,
}

/// A register or a constant. Where an instruction takes only a [`Register`], move a constant into
/// one first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Operand {
    Register(Register),
    Const(Value),
}

/// The first nine are enough for any program. The others do the work of two or three at once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Instruction {
    Move {
        to: Register,
        from: Operand,
    },
    Unary {
        op: UnaryOp,
        to: Register,
        operand: Register,
    },
    Binary {
        op: BinaryOp,
        to: Register,
        left: Register,
        right: Operand,
    },
    /// Stops the program, naming the position, if `right` is 0.
    Divide {
        op: Division,
        to: Register,
        left: Register,
        right: Operand,
        at: Position,
    },
    Call {
        callee: FunctionId,
        to: Register,
        args: Vec<Register>,
    },
    Routine {
        routine: Routine,
        to: Register,
        args: Vec<Register>,
    },
    Jump {
        target: Address,
    },
    /// The condition is an integer.
    JumpIfZero {
        condition: Register,
        target: Address,
    },
    Return(Operand),

    /// Jumps if `left` and `right` pass the test.
    Branch {
        test: Test,
        left: Register,
        right: Operand,
        target: Address,
    },
    /// The end of a counting loop: `to = counter + step`, and a jump if the `tested` value and
    /// `bound` pass the test.
    Count {
        test: Test,
        tested: Tested,
        to: Register,
        counter: Register,
        step: Register,
        bound: Register,
        target: Address,
    },
    /// Two arithmetic operations, each rounded as usual.
    Chain {
        ops: Chain,
        to: Register,
        operands: [Register; 3],
    },
}

/// Passed if the comparison gives `outcome`. Floats need both, since `!(a < b)` is not `a >= b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Test {
    pub comparison: BinaryOp,
    pub outcome: bool,
}

/// Which value of its counter a [`Count`](Instruction::Count) compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Tested {
    /// As a `for` does.
    Old,
    New,
}

/// On `[a, b, c]`, gives `(a first b) second c`, or if `is_swapped`, `c second (a first b)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Chain {
    pub first: BinaryOp,
    pub second: BinaryOp,
    pub is_swapped: bool,
}

impl Program {
    /// The function that runs the top-level expressions.
    pub fn main(&self) -> FunctionId {
        FunctionId::new(self.functions.len() - 1)
    }

    /// The number of instructions.
    pub fn size(&self) -> usize {
        self.functions.values().map(|function| function.code.len()).sum()
    }
}

impl Function {
    pub fn param_types(&self) -> impl Iterator<Item = Scalar> {
        self.registers.values().take(self.arity).copied()
    }
}

impl Operand {
    pub fn register(self) -> Option<Register> {
        match self {
            Operand::Register(register) => Some(register),
            Operand::Const(_) => None,
        }
    }
}

impl From<Register> for Operand {
    fn from(register: Register) -> Operand {
        Operand::Register(register)
    }
}

impl From<Value> for Operand {
    fn from(value: Value) -> Operand {
        Operand::Const(value)
    }
}
