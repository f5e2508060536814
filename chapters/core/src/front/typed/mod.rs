//! The typed tree: a checked program with nothing left implicit.
//!
//! Names are numbers, every conversion is a node, every operator is for one type, and every
//! condition is an integer that holds if it is not 0. `var`, `&&` and `||` have become assignments
//! and `if`s. No program of this type has a compile-time error.
//!
//! ```
//! use phasebook_core::front::typed::Program;
//!
//! let program: Program = "
//!     (fn twice float (float) () (fmul x0 2.0))
//!     (entry top.level float () () (put_float (call f0 21.0)))"
//!     .parse()?;
//! assert_eq!(program.functions[program.main()].name, "top.level");
//! # Ok::<(), phasebook_core::text::ReadError>(())
//! ```

mod text;

use serde::{Deserialize, Serialize};

use crate::prim::{BinaryOp, Division, FunctionId, Position, Routine, Scalar, UnaryOp, Value};
use crate::support::{Id, Table, define_id};

define_id! {
    /// A variable of one function. Each declaration has its own, so none shadows another.
    Local, "x"
}
define_id!(NodeId, "n");

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Program {
    /// The last one runs the top-level expressions.
    pub functions: Table<FunctionId, Function>,
    /// The names of all enum variants, such as `Day.Monday`, by their value at run time.
    pub variants: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Function {
    /// Unique, and made of letters, digits, `_` and `.`.
    pub name: String,
    /// Whether it may be called from outside the program: a test, or the top level.
    pub is_entry: bool,
    /// The first `arity` locals are the parameters. Any other is set before it is read.
    pub arity: usize,
    pub locals: Table<Local, Scalar>,
    pub result: Scalar,
    pub nodes: Table<NodeId, Expr>,
    pub body: NodeId,
}

/// Operands and arguments are evaluated from left to right.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Expr {
    Const(Value),
    Get(Local),
    /// Yields the value assigned.
    Set(Local, NodeId),
    Unary(UnaryOp, NodeId),
    Binary(BinaryOp, NodeId, NodeId),
    /// Stops the program, naming the position, if the divisor is 0.
    Divide(Division, NodeId, NodeId, Position),
    Call(FunctionId, Vec<NodeId>),
    Routine(Routine, Vec<NodeId>),
    /// Evaluates the first list for its effects, and yields the last expression.
    Sequence(Vec<NodeId>, NodeId),
    If {
        condition: NodeId,
        then: NodeId,
        otherwise: NodeId,
    },
    /// Tests first. Yields the float 0.
    While {
        condition: NodeId,
        body: NodeId,
    },
    /// Yields the float 0.
    For(Box<For>),
}

/// Sets the counter to `start`. Each pass then evaluates `body`, `step` and `end`, in that order,
/// and last adds the step to the value that the counter has by then. So there is always one pass.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct For {
    pub counter: Local,
    pub start: NodeId,
    pub body: NodeId,
    /// Of the counter's type.
    pub step: NodeId,
    pub end: End,
}

/// When a `for` loop makes another pass.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum End {
    /// If this condition held, *before* the step was added.
    While(NodeId),
    /// If the counter, *after* the step is added, is not greater than this bound, by the
    /// language's own `>`. So a counter that is NaN ends the loop.
    UpTo(Value),
}

impl Program {
    /// The function that runs the top-level expressions.
    pub fn main(&self) -> FunctionId {
        FunctionId::new(self.functions.len() - 1)
    }
}

impl std::ops::Index<NodeId> for Function {
    type Output = Expr;

    #[inline]
    #[track_caller]
    fn index(&self, id: NodeId) -> &Expr {
        &self.nodes[id]
    }
}

impl For {
    /// The operators that add the step and compare with an [`End::UpTo`]: `(+, >)` for the type.
    pub fn operators(counter: Scalar) -> (BinaryOp, BinaryOp) {
        match counter {
            Scalar::Int => (BinaryOp::IntAdd, BinaryOp::IntGt),
            Scalar::Float => (BinaryOp::FloatAdd, BinaryOp::FloatGt),
        }
    }
}
