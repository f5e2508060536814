//! The System V calling convention.
//!
//! - Integer arguments go in [`INT_ARGS`] and floats in [`FLOAT_ARGS`], each counted on its own.
//!   Those left over go on the stack, 8 bytes each, the first at `[rsp]` when `call` runs. The
//!   callee finds it at `[rsp + 8]`, above the return address, and may overwrite it.
//! - The result comes back in `rax` or `xmm0`.
//! - `rsp` is a multiple of 16 when `call` runs, so a function starts with it 8 short of one.
//! - A function gives back `rsp` and [`CALLEE_SAVED`] as it found them. Every other register and
//!   the flags are lost at a call.
//! - The [`RED_ZONE_BYTES`] below `rsp` may be used, but are lost at a call too.

use super::reg::*;
use crate::prim::Scalar;

pub const INT_ARGS: [Reg; 6] = [RDI, RSI, RDX, RCX, R8, R9];
pub const FLOAT_ARGS: [Reg; 8] = [XMM0, XMM1, XMM2, XMM3, XMM4, XMM5, XMM6, XMM7];
pub const CALLEE_SAVED: [Reg; 6] = [RBX, RBP, R12, R13, R14, R15];
pub const CALLER_SAVED: Regs = Regs::of(&[
    RAX, RCX, RDX, RSI, RDI, R8, R9, R10, R11, XMM0, XMM1, XMM2, XMM3, XMM4, XMM5, XMM6, XMM7,
    XMM8, XMM9, XMM10, XMM11, XMM12, XMM13, XMM14, XMM15,
]);
pub const RED_ZONE_BYTES: u64 = 128;

/// Where an argument travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    Reg(Reg),
    /// Counted from 0 among the arguments on the stack.
    Stack(u32),
}

/// Where each of a function's arguments travels.
///
/// ```
/// use phasebook_core::machine::{convention::*, reg::*};
/// use phasebook_core::prim::Scalar::{Float, Int};
///
/// let found: Vec<_> = locations([Float, Int, Float]).collect();
/// assert_eq!(found, [XMM0, RDI, XMM1].map(Location::Reg));
/// assert_eq!(locations([Int; 7]).last(), Some(Location::Stack(0)));
/// ```
pub fn locations(params: impl IntoIterator<Item = Scalar>) -> impl Iterator<Item = Location> {
    let (mut ints, mut floats, mut on_stack) = (INT_ARGS.iter(), FLOAT_ARGS.iter(), 0);
    params.into_iter().map(move |scalar| {
        let free = if scalar == Scalar::Int { ints.next() } else { floats.next() };
        free.copied().map(Location::Reg).unwrap_or_else(|| {
            on_stack += 1;
            Location::Stack(on_stack - 1)
        })
    })
}

/// Where a result of this type comes back.
#[inline]
pub fn result_reg(scalar: Scalar) -> Reg {
    match scalar {
        Scalar::Int => RAX,
        Scalar::Float => XMM0,
    }
}
