//! Integer division. `idiv` is slow, so a constant divisor becomes shifts or a multiplication
//! (Granlund and Montgomery, 1994).

use phasebook_core::machine::asm::*;
use phasebook_core::machine::reg::{RAX, RDI, RDX};
use phasebook_core::machine::{Callee, Cond, Inst, Reg};
use phasebook_core::middle::ssa::Operand;
use phasebook_core::prim::{Division, Position, Scalar};

use super::{Selector, constant, integer};

impl Selector<'_> {
    pub(super) fn divide(
        &mut self,
        to: Reg,
        op: Division,
        left: Operand,
        right: Operand,
        at: Position,
    ) {
        let dividend = self.reg(left);
        match (op, integer(right)) {
            (_, None | Some(0)) => self.divide_by_variable(to, op, dividend, right, at),
            (Division::Quotient, Some(divisor)) => {
                self.quotient(to, dividend, divisor.unsigned_abs());
                if divisor < 0 {
                    self.emit([Inst::Neg(to.into())]);
                }
            }
            (Division::Remainder, Some(divisor)) => {
                let multiple = self.multiple_towards_zero(dividend, divisor.unsigned_abs());
                self.emit([mov(to, dividend), sub(to, multiple)]);
            }
        }
    }

    fn divide_by_variable(
        &mut self,
        to: Reg,
        op: Division,
        dividend: Reg,
        right: Operand,
        at: Position,
    ) {
        let (divisor, by_zero, done) = (self.reg(right), self.new_label(), self.new_label());
        self.cold.extend([
            Inst::Label(by_zero),
            mov(RDI, at.pack()),
            Inst::Call(Callee::DivisionByZero),
        ]);
        self.emit([test(divisor, divisor), Inst::J(Cond::E, by_zero)]);
        // `idiv` may fault on -1, so the answer for that is put in place first.
        match op {
            Division::Quotient => self.emit([mov(to, dividend), Inst::Neg(to.into())]),
            Division::Remainder => self.emit([mov(to, 0)]),
        }
        self.emit([cmp(divisor, -1), Inst::J(Cond::E, done)]);
        self.emit([mov(RAX, dividend), Inst::Cqo, Inst::Idiv(divisor.into())]);
        self.emit([mov(to, if op == Division::Quotient { RAX } else { RDX }), Inst::Label(done)]);
    }

    fn quotient(&mut self, to: Reg, dividend: Reg, divisor: u64) {
        if divisor.is_power_of_two() {
            self.bias(to, dividend, divisor.ilog2());
            return self.emit([sar(to, i64::from(divisor.ilog2()))]);
        }
        let (multiplier, shift) = reciprocal(divisor);
        self.emit([mov(RAX, multiplier as i64), Inst::WideMul(dividend.into()), mov(to, RDX)]);
        // The CPU took a multiplier with its top bit set for 2^64 less.
        if (multiplier as i64) < 0 {
            self.emit([add(to, dividend)]);
        }
        // The shift rounds down, so a negative quotient is one too small.
        let is_negative = self.new_reg(Scalar::Int);
        self.emit([mov(is_negative, dividend), shr(is_negative, 63)]);
        if shift > 0 {
            self.emit([sar(to, i64::from(shift))]);
        }
        self.emit([add(to, is_negative)]);
    }

    /// The quotient times the divisor.
    fn multiple_towards_zero(&mut self, dividend: Reg, divisor: u64) -> Reg {
        let multiple = self.new_reg(Scalar::Int);
        if divisor.is_power_of_two() {
            self.bias(multiple, dividend, divisor.ilog2());
            let mask = self.second(constant(divisor.wrapping_neg() as i64));
            self.emit([and(multiple, mask)]);
        } else {
            let quotient = self.new_reg(Scalar::Int);
            self.quotient(quotient, dividend, divisor);
            self.multiply(multiple, quotient, divisor as i64);
        }
        multiple
    }

    /// Adds 2^`bits` - 1 to a negative dividend, so that dropping those bits rounds towards zero.
    fn bias(&mut self, to: Reg, dividend: Reg, bits: u32) {
        self.emit([mov(to, dividend)]);
        match bits {
            0 => {}
            1 => self.emit([shr(to, 63), add(to, dividend)]),
            _ => self.emit([sar(to, 63), shr(to, i64::from(64 - bits)), add(to, dividend)]),
        }
    }
}

/// An `m` and the least `s` for which `m / 2^(64 + s)` is so little more than `1 / divisor` that no
/// 64-bit dividend can tell the difference.
fn reciprocal(divisor: u64) -> (u64, u32) {
    let divisor = u128::from(divisor);
    let attempt = |shift: u32| {
        let scale = 1_u128 << (64 + shift);
        let multiplier = scale / divisor + 1;
        (multiplier * divisor - scale <= 2 << shift).then_some((multiplier as u64, shift))
    };
    (0..63).find_map(attempt).expect("the error is at most the divisor, which is below 2^63")
}
