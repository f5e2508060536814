//! A-normal form: every operand is an [`Atom`], and every intermediate result has a name.
//!
//! The order of evaluation, which the tree leaves implicit, is now the order of the bindings.
//!
//! ```
//! use phasebook_core::anf::Program;
//!
//! let program: Program = "
//!     fn @double(t0: float) -> float {
//!       let t1: float = fmul t0, 2.0
//!       yield t1
//!     }
//!     pub fn @top.level() -> float {
//!       let t0: float = call @double(21.0)
//!       let t1: float = put_float(t0)
//!       yield t1
//!     }"
//! .parse()?;
//! assert_eq!(program.verify(), Ok(()));
//! # Ok::<(), phasebook_core::text::ReadError>(())
//! ```

mod text;
mod verify;

use serde::{Deserialize, Serialize};

use crate::prim::{BinaryOp, Division, FunctionId, Position, Routine, Scalar, UnaryOp, Value};
use crate::support::{Id, Table, define_id};

define_id! {
    /// A name for a value. It is bound once, and visible in the rest of its block.
    Temp, "t"
}

define_id! {
    /// A variable that can be assigned. It is visible in its whole function, and must be stored
    /// before it is loaded.
    Cell, "c"
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Program {
    /// The last one runs the top-level expressions.
    pub functions: Table<FunctionId, Function>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Function {
    /// Unique, and made of letters, digits, `_` and `.`.
    pub name: String,
    /// Whether it may be called from outside the program: a test, or the top level. Such a function
    /// has no parameters.
    pub is_entry: bool,
    pub params: Vec<Temp>,
    pub result: Scalar,
    pub temps: Table<Temp, Scalar>,
    pub cells: Table<Cell, Scalar>,
    pub body: Block,
}

/// `let t1 = ...; let t2 = ...; yield result`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub bindings: Vec<(Temp, Computation)>,
    pub result: Atom,
}

/// A value that takes no work to get, and that nothing can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Atom {
    Temp(Temp),
    Const(Value),
}

/// One step of work. A condition is an integer, and holds if it is not 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Computation {
    Unary(UnaryOp, Atom),
    Binary(BinaryOp, Atom, Atom),
    /// Stops the program, naming the position, if the divisor is 0.
    Divide(Division, Atom, Atom, Position),
    Load(Cell),
    /// Yields the value stored.
    Store(Cell, Atom),
    Call(FunctionId, Vec<Atom>),
    Routine(Routine, Vec<Atom>),
    /// Runs one of the blocks, and yields its result.
    If {
        condition: Atom,
        then: Box<Block>,
        otherwise: Box<Block>,
    },
    /// Runs `test`, and while its result holds, `body` and then `test` again. Yields the float 0.
    While {
        test: Box<Block>,
        body: Box<Block>,
    },
}

impl Program {
    /// The function that runs the top-level expressions.
    pub fn main(&self) -> FunctionId {
        FunctionId::new(self.functions.len() - 1)
    }
}

impl Function {
    pub fn type_of(&self, atom: Atom) -> Scalar {
        match atom {
            Atom::Temp(temp) => self.temps[temp],
            Atom::Const(value) => value.scalar(),
        }
    }

    pub fn param_types(&self) -> impl Iterator<Item = Scalar> {
        self.params.iter().map(|&param| self.temps[param])
    }
}

impl Block {
    /// The number of bindings, those of inner blocks included.
    pub fn size(&self) -> usize {
        let size = |(_, computation): &(Temp, Computation)| match computation {
            Computation::If { then: first, otherwise: second, .. }
            | Computation::While { test: first, body: second } => 1 + first.size() + second.size(),
            _ => 1,
        };
        self.bindings.iter().map(size).sum()
    }
}

impl From<Temp> for Atom {
    fn from(temp: Temp) -> Atom {
        Atom::Temp(temp)
    }
}

impl From<Value> for Atom {
    fn from(value: Value) -> Atom {
        Atom::Const(value)
    }
}
