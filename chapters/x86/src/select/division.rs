//! Integer division. `idiv` is slow, so a constant divisor becomes shifts or a multiplication
//! (Granlund and Montgomery, 1994), and a quotient and remainder of the same numbers share the work.

use phasebook_core::machine::asm::*;
use phasebook_core::machine::reg::{RAX, RDI, RDX};
use phasebook_core::machine::{Address, Callee, Cond, Inst, Reg};
use phasebook_core::middle::ssa::{Operand, Operation, Var};
use phasebook_core::prim::{Division, Position, Scalar};

use super::widths::{SIGNED, width_of, widths};
use super::{Selector, constant, integer};

/// How many instructions back a division looks for its other half.
const MAX_PAIR_DISTANCE: usize = 16;

impl Selector<'_> {
    pub(super) fn divide(
        &mut self,
        var: Var,
        op: Division,
        operands @ [dividend, divisor]: [Operand; 2],
        at: Position,
        before: &[(Var, Operation)],
    ) {
        let to = self.reg_of(var);
        if let Some(index) = self.wanted_quotients.iter().position(|&(it, _)| it == var) {
            let (_, quotient) = self.wanted_quotients.swap_remove(index);
            self.divide_alone(quotient, Division::Quotient, dividend, divisor, at);
            return self.remainder(to, dividend, divisor, quotient);
        }
        match other_half(op, operands, before) {
            Some(quotient) if op == Division::Remainder => {
                let quotient = self.reg_of(quotient);
                self.remainder(to, dividend, divisor, quotient);
            }
            // The remainder comes first, so it is selected later, and can then do both.
            Some(remainder) if self.wanted_quotients.iter().all(|&(it, _)| it != remainder) => {
                self.reg_of(remainder);
                self.wanted_quotients.push((remainder, to));
            }
            _ => self.divide_alone(to, op, dividend, divisor, at),
        }
    }

    fn divide_alone(
        &mut self,
        to: Reg,
        op: Division,
        dividend: Operand,
        divisor: Operand,
        at: Position,
    ) {
        let Some(n) = integer(divisor).filter(|&n| n != 0) else {
            let (dividend, divisor) = (self.reg(dividend), self.reg(divisor));
            return self.divide_by_variable(to, op, dividend, divisor, at);
        };
        let size = n.unsigned_abs();
        match op {
            Division::Quotient => {
                self.quotient(to, dividend, size);
                self.code.extend((n < 0).then_some(Inst::Neg(to.into())));
            }
            Division::Remainder if size.is_power_of_two() => self.low_bits(to, dividend, size),
            Division::Remainder => {
                let quotient = self.new_reg(Scalar::Int);
                self.quotient(quotient, dividend, size);
                self.remainder(to, dividend, constant(size as i64), quotient);
            }
        }
    }

    fn divide_by_variable(
        &mut self,
        to: Reg,
        op: Division,
        dividend: Reg,
        divisor: Reg,
        at: Position,
    ) {
        let (by_zero, done) = (self.new_label(), self.new_label());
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

    fn quotient(&mut self, to: Reg, dividend: Operand, divisor: u64) {
        if divisor.is_power_of_two() {
            self.bias(to, dividend, divisor.ilog2());
            return self.emit([sar(to, i64::from(divisor.ilog2()))]);
        }
        let (multiplier, shift) = reciprocal(divisor, self.width(dividend).min(SIGNED - 1));
        let factor = self.reg(dividend);
        self.emit([mov(RAX, multiplier as i64), Inst::WideMul(factor.into()), mov(to, RDX)]);
        // The CPU took a multiplier with its top bit set for 2^64 less.
        self.code.extend(((multiplier as i64) < 0).then_some(add(to, factor)));
        self.code.extend((shift > 0).then_some(sar(to, i64::from(shift))));
        // The shift rounds down, so a negative quotient is one too small.
        if self.may_be_negative(dividend) {
            let sign = self.copy_of(dividend);
            self.emit([shr(sign, 63), add(to, sign)]);
        }
    }

    fn remainder(&mut self, to: Reg, dividend: Operand, divisor: Operand, quotient: Reg) {
        let multiple = self.new_reg(Scalar::Int);
        match integer(divisor) {
            // n - q (2^k - 1) is (n + q) - q 2^k, whose two halves need not wait for each other.
            Some(n @ 7..) if n.wrapping_add(1).count_ones() == 1 => {
                self.multiply(multiple, quotient, constant(n.wrapping_add(1)));
                let base = self.reg(dividend);
                self.emit([lea(to, Address { base, index: Some((quotient, 1)), offset: 0 })]);
            }
            _ => {
                self.multiply(multiple, quotient, divisor);
                self.move_to(to, dividend);
            }
        }
        self.emit([sub(to, multiple)]);
    }

    /// The remainder by a power of two.
    fn low_bits(&mut self, to: Reg, dividend: Operand, divisor: u64) {
        let mask = divisor.wrapping_neg() as i64;
        if self.may_be_negative(dividend) {
            let (multiple, mask) = (self.new_reg(Scalar::Int), self.second(constant(mask)));
            self.bias(multiple, dividend, divisor.ilog2());
            self.move_to(to, dividend);
            self.emit([and(multiple, mask), sub(to, multiple)]);
        } else {
            let mask = self.second(constant(!mask));
            self.move_to(to, dividend);
            self.emit([and(to, mask)]);
        }
    }

    /// Adds 2^`bits` - 1 to a negative dividend, so that dropping those bits rounds towards zero.
    fn bias(&mut self, to: Reg, dividend: Operand, bits: u32) {
        self.move_to(to, dividend);
        if bits > 0 && self.may_be_negative(dividend) {
            let dividend = self.reg(dividend);
            self.code.extend((bits > 1).then_some(sar(to, 63)));
            self.emit([shr(to, i64::from(64 - bits)), add(to, dividend)]);
        }
    }

    fn may_be_negative(&self, operand: Operand) -> bool {
        self.width(operand) == SIGNED
    }

    fn width(&self, operand: Operand) -> u32 {
        width_of(operand, self.widths.get_or_init(|| widths(self.source, &self.definitions)))
    }
}

/// The other division of the same numbers, if it comes shortly before and is worth sharing.
fn other_half(op: Division, operands: [Operand; 2], before: &[(Var, Operation)]) -> Option<Var> {
    let [_, divisor] = operands;
    if integer(divisor).is_some_and(|n| n.unsigned_abs().is_power_of_two()) {
        return None;
    }
    before.iter().rev().take(MAX_PAIR_DISTANCE).find_map(|(var, earlier)| match *earlier {
        Operation::Divide(other, a, b, _) if other != op && [a, b] == operands => Some(*var),
        _ => None,
    })
}

/// An `m` and the least `s` for which `m / 2^(64 + s)` is so little more than `1 / divisor` that no
/// dividend up to 2^`width` in size can tell the difference.
fn reciprocal(divisor: u64, width: u32) -> (u64, u32) {
    let divisor = u128::from(divisor);
    let attempt = |shift: u32| {
        let scale = 1_u128 << (64 + shift);
        let multiplier = scale / divisor + 1;
        (multiplier * divisor - scale <= scale >> width).then_some((multiplier as u64, shift))
    };
    (0..63).find_map(attempt).expect("the error is at most the divisor, which is below 2^63")
}
