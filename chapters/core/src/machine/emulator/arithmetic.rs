//! What the instructions compute, and the flags that they leave.

use super::Stop;
use super::state::Machine;
use crate::machine::reg::{RAX, RDX};
use crate::machine::{Cond, Op, Operand};

#[derive(Clone, Copy)]
pub struct Flags {
    carry: bool,
    zero: bool,
    sign: bool,
    overflow: bool,
    parity: bool,
}

impl Machine<'_, '_> {
    /// Runs `op` on the bits `a` and `b`, and puts its result, if any, in `to`.
    pub(super) fn compute(&mut self, op: Op, to: Operand, a: u64, b: u64) -> Result<(), Stop> {
        let (x, y) = (f64::from_bits(a), f64::from_bits(b));
        let (signed_a, signed_b) = (a as i64, b as i64);
        let with_flags = |(bits, carry), overflow| (bits, Some(Flags::of(bits, carry, overflow)));
        let (bits, flags) = match op {
            Op::Add => with_flags(a.overflowing_add(b), signed_a.overflowing_add(signed_b).1),
            Op::Sub | Op::Cmp => {
                with_flags(a.overflowing_sub(b), signed_a.overflowing_sub(signed_b).1)
            }
            Op::And | Op::Test => with_flags((a & b, false), false),
            Op::Or => with_flags((a | b, false), false),
            Op::Xor => with_flags((a ^ b, false), false),
            Op::Imul => (a.wrapping_mul(b), None),
            Op::Shl => (a << b, None),
            Op::Shr => (a >> b, None),
            Op::Sar => ((signed_a >> b) as u64, None),
            Op::Ucomisd => (0, Some(Flags::comparing(x, y))),
            Op::Addsd => ((x + y).to_bits(), self.flags),
            Op::Subsd => ((x - y).to_bits(), self.flags),
            Op::Mulsd => ((x * y).to_bits(), self.flags),
            Op::Divsd => ((x / y).to_bits(), self.flags),
            Op::Sqrtsd => (y.sqrt().to_bits(), self.flags),
            Op::Floor => (y.floor().to_bits(), self.flags),
            Op::Ceil => (y.ceil().to_bits(), self.flags),
            Op::Andpd => (a & b, self.flags),
            Op::Xorpd => (a ^ b, self.flags),
            Op::Cvtsi2sd => ((signed_b as f64).to_bits(), self.flags),
            Op::Cvttsd2si if y < i64::MAX as f64 => (y as i64 as u64, self.flags),
            Op::Cvttsd2si => (i64::MIN as u64, self.flags),
            Op::Mov | Op::Lea | Op::Movsd | Op::Movq => (b, self.flags),
        };
        self.flags = flags;
        if op.is_comparison() { Ok(()) } else { self.set(to, bits) }
    }

    pub(super) fn divide(&mut self, divisor: i64) -> Result<(), Stop> {
        let dividend = i128::from(self.value(RDX)? as i64) << 64 | i128::from(self.value(RAX)?);
        let quotient =
            dividend.checked_div(divisor.into()).and_then(|wide| i64::try_from(wide).ok());
        let Some(quotient) = quotient else {
            let why = if divisor == 0 { "is not defined" } else { "does not fit in 64 bits" };
            return Err(Stop::Broke(format!(
                "faults: rdx:rax is {dividend}, whose quotient by {divisor} {why}"
            )));
        };
        self.set_wide(quotient as u64, (dividend % i128::from(divisor)) as u64)
    }

    pub(super) fn multiply(&mut self, factor: i64) -> Result<(), Stop> {
        let product = i128::from(self.value(RAX)? as i64) * i128::from(factor);
        self.set_wide(product as u64, (product >> 64) as u64)
    }

    fn set_wide(&mut self, rax: u64, rdx: u64) -> Result<(), Stop> {
        self.flags = None;
        self.set(RAX, rax)?;
        self.set(RDX, rdx)
    }

    pub(super) fn holds(&self, cond: Cond) -> Result<bool, Stop> {
        let rule = "reads the flags, which were never set, or were lost at a call, a \
                    multiplication, a division or a shift";
        self.flags.map(|flags| flags.satisfy(cond)).ok_or_else(|| Stop::Broke(rule.into()))
    }
}

impl Flags {
    fn of(result: u64, carry: bool, overflow: bool) -> Flags {
        let parity = (result as u8).count_ones().is_multiple_of(2);
        Flags { carry, zero: result == 0, sign: (result as i64) < 0, overflow, parity }
    }

    fn comparing(x: f64, y: f64) -> Flags {
        let unordered = x.is_nan() || y.is_nan();
        let (carry, zero) = (x < y || unordered, x == y || unordered);
        Flags { carry, zero, sign: false, overflow: false, parity: unordered }
    }

    fn satisfy(self, cond: Cond) -> bool {
        match cond {
            Cond::O => self.overflow,
            Cond::B => self.carry,
            Cond::E => self.zero,
            Cond::Be => self.carry || self.zero,
            Cond::S => self.sign,
            Cond::P => self.parity,
            Cond::L => self.sign != self.overflow,
            Cond::Le => self.sign != self.overflow || self.zero,
            _ => !self.satisfy(cond.negated()),
        }
    }
}
