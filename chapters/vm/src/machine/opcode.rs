//! Opcodes: all that there is to decide about an instruction, decided when it is loaded.

use phasebook_core::middle::bytecode::{Chain, Test, Tested};
use phasebook_core::prim::BinaryOp::{self, *};
use phasebook_core::prim::{Division, Math, UnaryOp};

/// Each variant's comment lists its op's fields. A constant or position fills the last two fields,
/// and a `target` is a distance in bytes from the start of this op.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Opcode {
    /// to, right
    Move(Right),
    /// to, operand
    Unary(UnaryOp),
    /// to, left, right
    Binary(BinaryOp, Right),
    /// to, a, b, c
    Chain(Chain),
    /// to, left, right, position
    Divide(Division),
    /// to, left, and a [`Divisor`](super::arithmetic::Divisor): value, shift, reciprocal
    DivideByConstant(Division),
    /// the same
    DivideByPowerOfTwo(Division),
    /// to, x, y
    Math(Math),
    /// to, the routine's index, three arguments
    Routine,
    /// the first of four slots beyond the frame, four arguments to put in them
    Arguments,
    /// to, target, the size of this frame, the first two arguments
    Call,
    /// right
    Return(Right),
    /// target
    Jump,
    /// target, left, right
    Branch(Test, Right),
    /// target, to, counter, step, bound
    Count(Test, Tested),
}

/// Whether an op's last operand is a register, in the next field, or a constant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Right {
    Register,
    Constant,
}

/// A `for` that may run at compile time.
macro_rules! each {
    ($item:ident in $items:expr => $body:expr) => {{
        let mut index = 0;
        while index < $items.len() {
            let $item = $items[index];
            $body;
            index += 1;
        }
    }};
}

/// Every opcode. What room is left holds `Jump` again.
pub(super) const OPCODES: [Opcode; 256] = {
    use Math::*;
    const RIGHTS: [Right; 2] = [Right::Register, Right::Constant];
    const MATHS: &[Math] =
        &[Sin, Cos, Tan, Atan, Atan2, Exp, Log, Pow, Sqrt, Fabs, Floor, Ceil, Fmod];
    const ARITHMETIC: [&[BinaryOp]; 2] =
        [&[IntAdd, IntSub, IntMul], &[FloatAdd, FloatSub, FloatMul, FloatDiv]];
    const COMPARISONS: &[BinaryOp] = &[
        IntEq, IntNe, IntLt, IntLe, IntGt, IntGe, FloatEq, FloatNe, FloatLt, FloatLe, FloatGt,
        FloatGe,
    ];

    let mut all = List { opcodes: [Opcode::Jump; 256], len: 0 };
    all.add(&[Opcode::Routine, Opcode::Arguments, Opcode::Call, Opcode::Jump]);
    each!(right in RIGHTS => all.add(&[Opcode::Move(right), Opcode::Return(right)]));
    each!(op in UnaryOp::ALL => all.add(&[Opcode::Unary(op)]));
    each!(op in BinaryOp::ALL => each!(right in RIGHTS => all.add(&[Opcode::Binary(op, right)])));
    each!(function in MATHS => all.add(&[Opcode::Math(function)]));
    each!(op in Division::ALL => {
        all.add(&[Opcode::Divide(op), Opcode::DivideByConstant(op), Opcode::DivideByPowerOfTwo(op)])
    });
    each!(ops in ARITHMETIC => each!(first in ops => each!(second in ops => {
        each!(is_swapped in [false, true] => all.add(&[Opcode::Chain(Chain { first, second, is_swapped })]))
    })));
    each!(comparison in COMPARISONS => each!(outcome in [false, true] => {
        let test = Test { comparison, outcome };
        each!(right in RIGHTS => all.add(&[Opcode::Branch(test, right)]));
        all.add(&[Opcode::Count(test, Tested::Old), Opcode::Count(test, Tested::New)])
    }));
    all.opcodes
};

struct List {
    opcodes: [Opcode; 256],
    len: usize,
}

impl List {
    const fn add(&mut self, opcodes: &[Opcode]) {
        each!(opcode in opcodes => {
            self.opcodes[self.len] = opcode;
            self.len += 1
        });
    }
}
