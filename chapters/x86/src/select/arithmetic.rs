//! Arithmetic and conversions.

use phasebook_core::machine::asm::*;
use phasebook_core::machine::{Address, Cond, Inst, Op, Reg};
use phasebook_core::middle::ssa::{Operand, Operation, Var};
use phasebook_core::prim::{BinaryOp, Math, Routine, Scalar, UnaryOp};

use super::{Selector, constant, integer, small};

const SIGN_BIT: u64 = 1 << 63;

impl Selector<'_> {
    pub(super) fn unary(&mut self, var: Var, op: UnaryOp, operand: Operand) {
        let to = self.reg_of(var);
        match op {
            UnaryOp::IntNeg => {
                self.move_to(to, operand);
                self.emit([Inst::Neg(to.into())]);
            }
            UnaryOp::FloatNeg => self.mask(Op::Xorpd, to, operand, SIGN_BIT),
            UnaryOp::IntToFloat => {
                let from = self.reg(operand);
                self.emit([cvtsi2sd(to, from)]);
            }
            UnaryOp::FloatToInt => self.float_to_int(to, operand),
            UnaryOp::Not | UnaryOp::FloatToBool => self.truth_value(to, var),
        }
    }

    pub(super) fn binary(&mut self, var: Var, op: BinaryOp, left: Operand, right: Operand) {
        let to = self.reg_of(var);
        let swaps = op.is_commutative() && self.rank(var, right) > self.rank(var, left);
        let (left, right) = if swaps { (right, left) } else { (left, right) };
        match op {
            BinaryOp::IntAdd => self.add(to, left, right),
            BinaryOp::IntSub => match integer(right) {
                Some(n) => self.add(to, left, constant(n.wrapping_neg())),
                None => self.two_address(Op::Sub, to, left, right),
            },
            BinaryOp::IntMul => {
                let from = self.reg(left);
                self.multiply(to, from, right);
            }
            BinaryOp::FloatAdd => self.two_address(Op::Addsd, to, left, right),
            BinaryOp::FloatSub => self.two_address(Op::Subsd, to, left, right),
            BinaryOp::FloatMul => self.two_address(Op::Mulsd, to, left, right),
            BinaryOp::FloatDiv => self.two_address(Op::Divsd, to, left, right),
            _ => self.truth_value(to, var),
        }
    }

    /// How well an operand suits being overwritten by `result`. Best is one that dies here, and of
    /// those a parameter, since the result may well be its next value.
    fn rank(&self, result: Var, operand: Operand) -> Option<(bool, bool)> {
        let var = operand.var()?;
        let is_local = self.defining_blocks[var] == self.defining_blocks[result];
        Some((is_local && self.use_counts[var] == 1, is_local && self.definitions[var].is_none()))
    }

    fn two_address(&mut self, op: Op, to: Reg, left: Operand, right: Operand) {
        let second = if left == right { to.into() } else { self.second(right) };
        self.move_to(to, left);
        self.emit([Inst::Binary(op, to.into(), second)]);
    }

    /// `lea` needs no copy, and can scale one operand on the way.
    fn add(&mut self, to: Reg, left: Operand, right: Operand) {
        let address = match small(right) {
            Some(offset) => Address { base: self.reg(left), index: None, offset },
            None => {
                let (base, (index, scale)) = match (self.scaled(left), self.scaled(right)) {
                    (_, Some(scaled)) => (left, scaled),
                    (Some(scaled), None) => (right, scaled),
                    (None, None) => (left, (right, 1)),
                };
                Address { base: self.reg(base), index: Some((self.reg(index), scale)), offset: 0 }
            }
        };
        self.emit([lea(to, address)]);
    }

    /// The operand as a product that an address can work out, if nothing else needs it.
    fn scaled(&self, operand: Operand) -> Option<(Operand, u8)> {
        let &Operation::Binary(BinaryOp::IntMul, index, factor) = self.definition(operand)? else {
            return None;
        };
        let Some(scale @ (2 | 4 | 8)) = integer(factor) else { return None };
        (self.use_counts[operand.var()?] == 1).then_some((index, scale as u8))
    }

    pub(super) fn multiply(&mut self, to: Reg, from: Reg, factor: Operand) {
        match integer(factor) {
            Some(n @ (2 | 3 | 5 | 9)) => {
                let index = Some((from, n as u8 - 1));
                self.emit([lea(to, Address { base: from, index, offset: 0 })]);
            }
            Some(n) if n.count_ones() == 1 => {
                self.emit([mov(to, from), shl(to, i64::from(n.trailing_zeros()))]);
            }
            _ => {
                let factor = self.second(factor);
                self.emit([mov(to, from), imul(to, factor)]);
            }
        }
    }

    /// Emits the routine as instructions, if the CPU has it. Returns whether it does.
    pub(super) fn inline(&mut self, to: Reg, routine: Routine, args: &[Operand]) -> bool {
        let Routine::Math(function) = routine else { return false };
        let x = args[0];
        match function {
            Math::Sqrt => self.two_address(Op::Sqrtsd, to, x, x),
            Math::Floor => self.two_address(Op::Floor, to, x, x),
            Math::Ceil => self.two_address(Op::Ceil, to, x, x),
            Math::Fabs => self.mask(Op::Andpd, to, x, !SIGN_BIT),
            _ => return false,
        }
        true
    }

    fn mask(&mut self, op: Op, to: Reg, operand: Operand, bits: u64) {
        let mask = self.new_reg(Scalar::Float);
        self.move_to(to, operand);
        self.emit([movsd(mask, f64::from_bits(bits)), Inst::Binary(op, to.into(), mask.into())]);
    }

    /// Only the least integer overflows when 1 is taken from it, and only that answer needs a
    /// second look: it may stand for NaN or for a float that is too large.
    fn float_to_int(&mut self, to: Reg, operand: Operand) {
        let (from, done) = (self.reg(operand), self.new_label());
        self.emit([cvttsd2si(to, from), cmp(to, 1), Inst::J(Cond::No, done)]);
        let (greatest, zero) = (self.reg(constant(i64::MAX)), self.reg(constant(0)));
        self.emit([ucomisd(from, 0.0), Inst::Cmov(Cond::A, to, greatest.into())]);
        self.emit([Inst::Cmov(Cond::P, to, zero.into()), Inst::Label(done)]);
    }
}
