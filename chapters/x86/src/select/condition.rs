//! Conditions live in the flags, and become 0 or 1 only where a value is needed. A comparison costs
//! no more than testing its result would, so it is made afresh wherever it decides something.

use phasebook_core::machine::asm::*;
use phasebook_core::machine::{Cond, Inst, Label, Reg};
use phasebook_core::middle::ssa::{Operand, Operation, Var};
use phasebook_core::prim::{BinaryOp, Division, Scalar, UnaryOp, Value};

use super::{Selector, constant, integer};

/// How to read a condition from the flags.
#[derive(Clone, Copy)]
pub enum Test {
    Flag(Cond),
    /// Equal, and not NaN.
    FloatEq,
    FloatNe,
}

impl Test {
    pub fn negated(self) -> Test {
        match self {
            Test::Flag(cond) => Test::Flag(cond.negated()),
            Test::FloatEq => Test::FloatNe,
            Test::FloatNe => Test::FloatEq,
        }
    }
}

impl Selector<'_> {
    /// Sets the flags, and returns the test for whether `condition` is not 0.
    pub(super) fn test(&mut self, mut condition: Operand) -> Test {
        let mut is_negated = false;
        let test = loop {
            match self.definition(condition) {
                Some(&Operation::Unary(UnaryOp::Not, inner)) => {
                    (condition, is_negated) = (inner, !is_negated);
                }
                Some(&Operation::Binary(op @ (BinaryOp::IntEq | BinaryOp::IntNe), inner, zero))
                    if zero == constant(0) =>
                {
                    (condition, is_negated) = (inner, is_negated != (op == BinaryOp::IntEq));
                }
                definition => break self.test_directly(condition, definition),
            }
        };
        if is_negated { test.negated() } else { test }
    }

    fn test_directly(&mut self, condition: Operand, definition: Option<&Operation>) -> Test {
        match definition {
            Some(&Operation::Binary(op, left, right)) if op.is_comparison() => {
                return self.compare(op, left, right);
            }
            // NaN compares as equal, and so is false, as it should be.
            Some(&Operation::Unary(UnaryOp::FloatToBool, x)) => {
                self.set_flags(x, Value::Float(0.0).into());
            }
            // Whatever the sign, the low bits tell whether a power of two divides a number.
            Some(&Operation::Divide(Division::Remainder, dividend, divisor, _))
                if let Some(divisor @ 1..=0x8000_0000) = integer(divisor)
                    && divisor.count_ones() == 1 =>
            {
                let dividend = self.reg(dividend);
                self.emit([test(dividend, divisor - 1)]);
            }
            _ => self.set_flags(condition, constant(0)),
        }
        Test::Flag(Cond::Ne)
    }

    fn compare(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Test {
        use BinaryOp::*;
        // "Below" holds of NaN, as these must, but "above" does not.
        match op {
            FloatGt | FloatGe => self.set_flags(right, left),
            _ => self.set_flags(left, right),
        }
        Test::Flag(match op {
            IntEq => Cond::E,
            IntNe => Cond::Ne,
            IntLt => Cond::L,
            IntLe => Cond::Le,
            IntGt => Cond::G,
            IntGe => Cond::Ge,
            FloatLt | FloatGt => Cond::B,
            FloatLe | FloatGe => Cond::Be,
            FloatEq => return Test::FloatEq,
            FloatNe => return Test::FloatNe,
            _ => unreachable!("{op} is no comparison"),
        })
    }

    fn set_flags(&mut self, left: Operand, right: Operand) {
        let (first, second) = (self.reg(left), self.second(right));
        self.emit([match first.scalar() {
            Scalar::Float => ucomisd(first, second),
            Scalar::Int if right == constant(0) => test(first, first),
            Scalar::Int => cmp(first, second),
        }]);
    }

    /// Puts 0 or 1 in `to`, for a variable that a comparison or a negation defines.
    pub(super) fn truth_value(&mut self, to: Reg, var: Var) {
        let test = self.test(var.into());
        self.set(to, test);
    }

    fn set(&mut self, to: Reg, test: Test) {
        let (cond, parity, combine): (_, _, fn(Reg, Reg) -> Inst) = match test {
            Test::Flag(cond) => return self.emit([Inst::Set(cond, to)]),
            Test::FloatEq => (Cond::E, Cond::Np, and),
            Test::FloatNe => (Cond::Ne, Cond::P, or),
        };
        let other = self.new_reg(Scalar::Int);
        self.emit([Inst::Set(cond, to), Inst::Set(parity, other), combine(to, other)]);
    }

    /// Sets the flags so that one condition code tells whether `condition` holds.
    pub(super) fn single_test(&mut self, condition: Operand) -> Cond {
        match self.test(condition) {
            Test::Flag(cond) => cond,
            two_flags => {
                let truth = self.new_reg(Scalar::Int);
                self.set(truth, two_flags);
                Cond::Ne
            }
        }
    }

    pub(super) fn jump_if(&mut self, test: Test, target: Label) {
        match test {
            Test::Flag(cond) => self.emit([Inst::J(cond, target)]),
            Test::FloatNe => self.emit([Inst::J(Cond::Ne, target), Inst::J(Cond::P, target)]),
            Test::FloatEq => {
                let unordered = self.new_label();
                self.emit([
                    Inst::J(Cond::P, unordered),
                    Inst::J(Cond::E, target),
                    Inst::Label(unordered),
                ]);
            }
        }
    }
}
