//! Shorthands that make Rust read like assembly.
//!
//! ```
//! use phasebook_core::machine::{asm::*, reg::*};
//!
//! assert_eq!(add(RAX, 1).to_string(), "add rax, 1");
//! assert_eq!(movsd(at(RBP, -8), XMM0).to_string(), "movsd qword ptr [rbp - 8], xmm0");
//! assert_eq!(copy(XMM1, 1.5), movsd(XMM1, 1.5));
//! ```

use super::{Address, Inst, Op, Operand, Reg};
use crate::prim::Scalar;

/// The memory at `base + offset`.
#[inline]
pub fn at(base: Reg, offset: i32) -> Operand {
    Operand::Mem(Address { base, index: None, offset })
}

/// `movsd` if either side is a float register, else `mov`.
#[inline]
pub fn copy(to: impl Into<Operand>, from: impl Into<Operand>) -> Inst {
    let (to, from) = (to.into(), from.into());
    match to.reg().or(from.reg()).map(Reg::scalar) {
        Some(Scalar::Float) => movsd(to, from),
        _ => mov(to, from),
    }
}

macro_rules! shorthands {
    ($($name:ident $op:ident)+) => {$(
        #[doc = concat!("[`Op::", stringify!($op), "`]")]
        #[inline]
        pub fn $name(first: impl Into<Operand>, second: impl Into<Operand>) -> Inst {
            Inst::Binary(Op::$op, first.into(), second.into())
        }
    )+};
}

shorthands! {
    mov Mov  lea Lea  add Add  sub Sub  and And  or Or  xor Xor  imul Imul
    shl Shl  shr Shr  sar Sar  cmp Cmp  test Test
    movsd Movsd  movq Movq  addsd Addsd  subsd Subsd  mulsd Mulsd  divsd Divsd
    andpd Andpd  xorpd Xorpd  ucomisd Ucomisd  cvtsi2sd Cvtsi2sd  cvttsd2si Cvttsd2si
}
