//! Registers. `use phasebook_core::machine::reg::*` brings in `RAX`, `XMM0` and the rest.

use std::fmt;
use std::str::FromStr;

use crate::prim::Scalar;
use crate::support::Id;
use crate::text::serialize_as_text;

/// One of the CPU's 32 registers, or a virtual one. Virtual registers print as `%i7` for an
/// integer and `%f7` for a float. A register is an [`Id`], so it can index tables and bit sets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reg(u32);

macro_rules! physical_registers {
    ($($constant:ident $name:literal $number:literal,)+) => {
        $(pub const $constant: Reg = Reg($number);)+
        const NAMES: [&str; Reg::PHYSICAL_COUNT] = [$($name),+];
    };
}

// In the CPU's own order.
physical_registers! {
    RAX "rax" 0, RCX "rcx" 1, RDX "rdx" 2, RBX "rbx" 3,
    RSP "rsp" 4, RBP "rbp" 5, RSI "rsi" 6, RDI "rdi" 7,
    R8 "r8" 8, R9 "r9" 9, R10 "r10" 10, R11 "r11" 11,
    R12 "r12" 12, R13 "r13" 13, R14 "r14" 14, R15 "r15" 15,
    XMM0 "xmm0" 16, XMM1 "xmm1" 17, XMM2 "xmm2" 18, XMM3 "xmm3" 19,
    XMM4 "xmm4" 20, XMM5 "xmm5" 21, XMM6 "xmm6" 22, XMM7 "xmm7" 23,
    XMM8 "xmm8" 24, XMM9 "xmm9" 25, XMM10 "xmm10" 26, XMM11 "xmm11" 27,
    XMM12 "xmm12" 28, XMM13 "xmm13" 29, XMM14 "xmm14" 30, XMM15 "xmm15" 31,
}

impl Reg {
    /// The physical registers have the indices below this.
    pub const PHYSICAL_COUNT: usize = 32;

    /// The virtual register with this number, for values of this type.
    #[inline]
    pub fn new_virtual(number: u32, scalar: Scalar) -> Reg {
        Reg(Self::PHYSICAL_COUNT as u32 + 2 * number + u32::from(scalar == Scalar::Float))
    }

    #[inline]
    pub fn is_virtual(self) -> bool {
        self.index() >= Self::PHYSICAL_COUNT
    }

    /// The type of the values that it holds.
    #[inline]
    pub fn scalar(self) -> Scalar {
        let is_float = if self.is_virtual() { self.0 % 2 == 1 } else { self >= XMM0 };
        if is_float { Scalar::Float } else { Scalar::Int }
    }
}

impl Id for Reg {
    #[inline]
    fn new(index: usize) -> Reg {
        Reg(index as u32)
    }

    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// A set of physical registers, and of the few virtual ones that one instruction can name. It
/// iterates in a fixed order.
#[derive(Clone, Copy, Debug)]
pub struct Regs {
    physical: u32,
    virtuals: [Reg; 3],
    virtual_count: u8,
}

impl Regs {
    /// The set of these physical registers.
    pub const fn of(regs: &[Reg]) -> Regs {
        let (mut physical, mut rest) = (0, regs);
        while let [reg, others @ ..] = rest {
            physical |= 1 << reg.0;
            rest = others;
        }
        Regs { physical, virtuals: [RAX; 3], virtual_count: 0 }
    }

    #[inline]
    pub fn contains(&self, reg: Reg) -> bool {
        if reg.is_virtual() {
            self.virtuals().contains(&reg)
        } else {
            self.physical >> reg.0 & 1 == 1
        }
    }

    /// The virtual registers alone.
    #[inline]
    pub fn virtuals(&self) -> &[Reg] {
        &self.virtuals[..self.virtual_count.into()]
    }

    #[inline]
    pub(super) fn insert(&mut self, reg: Reg) {
        if !reg.is_virtual() {
            self.physical |= 1 << reg.0;
        } else if !self.contains(reg) {
            self.virtuals[usize::from(self.virtual_count)] = reg;
            self.virtual_count += 1;
        }
    }
}

impl Iterator for Regs {
    type Item = Reg;

    #[inline]
    fn next(&mut self) -> Option<Reg> {
        if self.physical != 0 {
            let lowest = Reg(self.physical.trailing_zeros());
            self.physical &= self.physical - 1;
            return Some(lowest);
        }
        self.virtual_count = self.virtual_count.checked_sub(1)?;
        Some(self.virtuals[usize::from(self.virtual_count)])
    }
}

impl fmt::Display for Reg {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.index().checked_sub(Self::PHYSICAL_COUNT) {
            None => f.write_str(NAMES[self.index()]),
            Some(above) => write!(f, "%{}{}", &self.scalar().word()[..1], above / 2),
        }
    }
}

impl fmt::Debug for Reg {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Reg {
    type Err = ();

    fn from_str(word: &str) -> Result<Reg, ()> {
        let (scalar, digits) = match word.split_at_checked(2) {
            Some(("%i", digits)) => (Scalar::Int, digits),
            Some(("%f", digits)) => (Scalar::Float, digits),
            _ => return NAMES.iter().position(|&name| name == word).map(Reg::new).ok_or(()),
        };
        let number = digits.parse().ok().filter(|&number| number < super::MAX_SLOTS).ok_or(())?;
        Ok(Reg::new_virtual(number, scalar))
    }
}

serialize_as_text!(Reg);
