//! Static single assignment form: a graph of blocks in which each variable is defined once.
//!
//! Where paths meet, the block takes *parameters*, and each edge into it passes *arguments*. A
//! parameter is the textbook's φ-function, with its operands kept on the edges.
//!
//! ```
//! use phasebook_core::middle::ssa::Program;
//!
//! let program: Program = "
//!     fn @gcd(v0: int, v1: int) -> int {
//!     b0:
//!       jump b1(v0, v1)
//!     b1(v2: int, v3: int):
//!       branch v3, b2, b3
//!     b2:
//!       v4: int = irem v2, v3 at 1:40
//!       jump b1(v3, v4)
//!     b3:
//!       return v2
//!     }
//!     pub fn @top.level() -> float {
//!     b0:
//!       v0: int = call @gcd(12, 18)
//!       v1: float = put_int(v0)
//!       return v1
//!     }"
//! .parse()?;
//! assert_eq!(program.verify(), Ok(()));
//! # Ok::<(), phasebook_core::text::ReadError>(())
//! ```
//!
//! For predecessors, dominators and loops, give a [`Function`] to
//! [`Cfg::new`](crate::support::flow::Cfg::new).

mod text;
mod verify;
mod walk;

use serde::{Deserialize, Serialize};

use crate::prim::{BinaryOp, Division, FunctionId, Position, Routine, Scalar, UnaryOp, Value};
use crate::support::{Id, Table, define_id};

define_id! {
    /// A variable. Its one definition, a parameter or an instruction, dominates all its uses.
    Var, "v"
}

define_id! {
    /// The name of a block.
    Label, "b"
}

/// The block where a function starts. Its parameters are the function's, and no edge leads to it.
pub const ENTRY: Label = Label(0);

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
    pub result: Scalar,
    /// Each variable's type. `vars.push(scalar)` makes a new variable; one that is no longer
    /// defined or used may stay here.
    pub vars: Table<Var, Scalar>,
    /// [`ENTRY`] first, the others in any order.
    pub blocks: Table<Label, Block>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub params: Vec<Var>,
    /// Each defines a variable, used or not.
    pub instructions: Vec<(Var, Operation)>,
    pub exit: Exit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Operand {
    Var(Var),
    Const(Value),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Operation {
    Copy(Operand),
    Unary(UnaryOp, Operand),
    Binary(BinaryOp, Operand, Operand),
    /// Stops the program, naming the position, if the divisor is 0.
    Divide(Division, Operand, Operand, Position),
    Call(FunctionId, Vec<Operand>),
    Routine(Routine, Vec<Operand>),
}

/// How a block ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Exit {
    Jump(Edge),
    /// Takes `then` if the condition, an integer, is not 0.
    Branch {
        condition: Operand,
        then: Edge,
        otherwise: Edge,
    },
    Return(Operand),
}

/// A way into a block. Its parameters take the arguments' values all at once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edge {
    pub target: Label,
    pub args: Vec<Operand>,
}

impl Program {
    /// The function that runs the top-level expressions.
    pub fn main(&self) -> FunctionId {
        FunctionId::new(self.functions.len() - 1)
    }

    /// The sum of its functions' sizes.
    pub fn size(&self) -> usize {
        self.functions.values().map(Function::size).sum()
    }
}

impl Function {
    pub fn params(&self) -> &[Var] {
        &self.blocks[ENTRY].params
    }

    pub fn param_types(&self) -> impl Iterator<Item = Scalar> {
        self.params().iter().map(|&param| self.vars[param])
    }

    pub fn type_of(&self, operand: Operand) -> Scalar {
        match operand {
            Operand::Var(var) => self.vars[var],
            Operand::Const(value) => value.scalar(),
        }
    }

    /// The number of instructions and exits.
    pub fn size(&self) -> usize {
        self.blocks.values().map(|block| block.instructions.len() + 1).sum()
    }
}

impl Block {
    /// A block without instructions. Until it is given another exit, it returns the integer 0.
    pub fn new(params: Vec<Var>) -> Block {
        Block { params, instructions: Vec::new(), exit: Exit::Return(Value::Int(0).into()) }
    }
}

impl Operation {
    /// Whether it always ends, never fails and prints nothing, so that it may be moved, or removed
    /// if its result is unused. A call is not pure, nor a division unless its divisor is a
    /// constant other than 0.
    pub fn is_pure(&self) -> bool {
        match self {
            Operation::Copy(_) | Operation::Unary(..) | Operation::Binary(..) => true,
            Operation::Divide(_, _, divisor, _) => {
                divisor.constant().is_some_and(|divisor| divisor != Value::Int(0))
            }
            Operation::Call(..) => false,
            Operation::Routine(routine, _) => routine.is_pure(),
        }
    }
}

impl Exit {
    pub fn jump(target: Label, args: Vec<Operand>) -> Exit {
        Exit::Jump(Edge { target, args })
    }
}

impl Operand {
    pub fn var(self) -> Option<Var> {
        match self {
            Operand::Var(var) => Some(var),
            Operand::Const(_) => None,
        }
    }

    pub fn constant(self) -> Option<Value> {
        match self {
            Operand::Var(_) => None,
            Operand::Const(value) => Some(value),
        }
    }
}

impl From<Var> for Operand {
    fn from(var: Var) -> Operand {
        Operand::Var(var)
    }
}

impl From<Value> for Operand {
    fn from(value: Value) -> Operand {
        Operand::Const(value)
    }
}

/// An edge without arguments.
impl From<Label> for Edge {
    fn from(target: Label) -> Edge {
        Edge { target, args: Vec::new() }
    }
}
