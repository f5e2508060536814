//! The operators, on the untyped bits that the stack holds.

use phasebook_core::middle::bytecode::{Chain, Test};
use phasebook_core::prim::{BinaryOp, Division, Scalar};

#[inline(always)]
pub(super) fn apply(op: BinaryOp, left: u64, right: u64) -> u64 {
    op.apply(op.operand().from_bits(left), op.operand().from_bits(right)).bits()
}

#[inline(always)]
pub(super) fn chain(ops: Chain, [a, b, c]: [u64; 3]) -> u64 {
    let inner = apply(ops.first, a, b);
    if ops.is_swapped { apply(ops.second, c, inner) } else { apply(ops.second, inner, c) }
}

#[inline(always)]
pub(super) fn add(scalar: Scalar, left: u64, right: u64) -> u64 {
    apply(if scalar == Scalar::Int { BinaryOp::IntAdd } else { BinaryOp::FloatAdd }, left, right)
}

#[inline(always)]
pub(super) fn passes(test: Test, left: u64, right: u64) -> bool {
    (apply(test.comparison, left, right) != 0) == test.outcome
}

/// A constant divisor of at least 2. A processor divides slowly, so this shifts or multiplies.
#[derive(Clone, Copy)]
pub(super) struct Divisor {
    pub value: u32,
    /// The logarithm of `value`, rounded down.
    pub shift: u32,
    /// `2^(64 + shift) / value`, rounded up. A power of two has no use for it.
    pub reciprocal: u64,
}

impl Divisor {
    pub fn new(value: i64) -> Option<Divisor> {
        let value = u32::try_from(value).ok().filter(|&value| value >= 2)?;
        let shift = value.ilog2();
        let reciprocal = (1_u128 << (64 + shift)).div_ceil(value.into()) as u64;
        Some(Divisor { value, shift, reciprocal })
    }

    /// Exact for every size up to 2^63 (Granlund and Montgomery, 1994).
    #[inline(always)]
    pub fn by_multiplying(self, division: Division, dividend: i64) -> i64 {
        let product = u128::from(dividend.unsigned_abs()) * u128::from(self.reciprocal);
        let size = ((product >> 64) as u64 >> self.shift) as i64;
        let quotient = if dividend < 0 { -size } else { size };
        match division {
            Division::Quotient => quotient,
            Division::Remainder => dividend - quotient * i64::from(self.value),
        }
    }

    /// A shift rounds down, so a negative dividend is first raised by one less than the divisor.
    #[inline(always)]
    pub fn by_shifting(self, division: Division, dividend: i64) -> i64 {
        let mask = i64::from(self.value) - 1;
        let bias = (dividend >> 63) & mask;
        match division {
            Division::Quotient => (dividend + bias) >> self.shift,
            Division::Remainder => ((dividend + bias) & mask) - bias,
        }
    }
}
