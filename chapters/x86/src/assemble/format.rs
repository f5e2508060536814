//! The layout of one instruction. All but the opcode may be absent:
//!
//! ```text
//! prefix   REX        opcode   ModRM             SIB                   offset   immediate
//!          0100WRXB            mode, reg, r/m    scale, index, base
//! ```
//!
//! A register's field has three bits. Its fourth goes in REX: R for `reg`, X for `index`, and B for
//! `r/m` or `base`.

use phasebook_core::machine::{Address, Operand, Reg};
use phasebook_core::support::Id;

/// An instruction's bytes up to ModRM, but for the registers' bits of REX.
#[derive(Clone, Copy)]
pub struct Opcode {
    pub prefix: Option<u8>,
    pub width: Width,
    /// One to three bytes, as the manuals write them: `0x0f_af`.
    pub code: u32,
}

/// Of the integer operands.
#[derive(Clone, Copy, PartialEq)]
pub enum Width {
    Byte,
    /// Needs no mention: 32 bits, or 64 for `push` and `pop`.
    Usual,
    Wide,
}

impl Width {
    pub fn opcode(self, code: u32) -> Opcode {
        Opcode { prefix: None, width: self, code }
    }
}

const REX: u8 = 0b0100_0000;

// The modes of ModRM.
const NO_OFFSET: u8 = 0;
const SHORT_OFFSET: u8 = 1;
const LONG_OFFSET: u8 = 2;
const REGISTER: u8 = 3;

/// In `r/m`, the number of `rsp` means that SIB follows. As an index, it means that there is none.
const ESCAPE: u8 = 4;
/// Without an offset, the number of `rbp` means an address relative to the next instruction.
const RELATIVE: u8 = 5;

impl Opcode {
    /// Appends the form that has a register added to its opcode.
    pub fn plus(self, reg: Reg, bytes: &mut Vec<u8>) {
        let code = self.code + u32::from(number(reg) % 8);
        Opcode { code, ..self }.start([0, 0, number(reg)], bytes);
    }

    /// Appends the form that has ModRM. `reg` is a register's [`number`], or more of the opcode.
    /// The distance to a constant is left as 0.
    pub fn with(self, reg: u8, rm: Operand, bytes: &mut Vec<u8>) {
        match rm {
            Operand::Reg(rm) => {
                self.start([reg, 0, number(rm)], bytes);
                bytes.push(pack(REGISTER, reg, number(rm)));
            }
            Operand::Mem(address) => self.with_address(reg, address, bytes),
            Operand::Const(_) => {
                self.start([reg, 0, 0], bytes);
                bytes.extend([pack(NO_OFFSET, reg, RELATIVE), 0, 0, 0, 0]);
            }
            Operand::Imm(_) | Operand::Slot(_) => unreachable!("the code is verified and final"),
        }
    }

    fn with_address(self, reg: u8, Address { base, index, offset }: Address, bytes: &mut Vec<u8>) {
        let base = number(base);
        let (index, scale) = index.map_or((ESCAPE, 1), |(index, scale)| (number(index), scale));
        let (mode, offset_bytes) = match offset {
            0 if base % 8 != RELATIVE => (NO_OFFSET, 0),
            -128..128 => (SHORT_OFFSET, 1),
            _ => (LONG_OFFSET, 4),
        };
        self.start([reg, index, base], bytes);
        if index == ESCAPE && base % 8 != ESCAPE {
            bytes.push(pack(mode, reg, base));
        } else {
            bytes.extend([pack(mode, reg, ESCAPE), pack(scale.ilog2() as u8, index, base)]);
        }
        bytes.extend(&offset.to_le_bytes()[..offset_bytes]);
    }

    fn start(self, [reg, index, base]: [u8; 3], bytes: &mut Vec<u8>) {
        bytes.extend(self.prefix);
        let is_wide = u8::from(self.width == Width::Wide);
        let bits = is_wide << 3 | (reg / 8) << 2 | (index / 8) << 1 | (base / 8);
        // Without REX, the byte registers 4 to 7 are `ah` to `bh`, not `spl` to `dil`.
        if bits != 0 || self.width == Width::Byte && base >= 4 {
            bytes.push(REX | bits);
        }
        bytes.extend(self.code.to_be_bytes().into_iter().skip_while(|&byte| byte == 0));
    }
}

/// Among the 16 registers of its kind.
pub fn number(reg: Reg) -> u8 {
    (reg.index() % 16) as u8
}

/// ModRM and SIB each have fields of two, three and three bits.
fn pack(high: u8, middle: u8, low: u8) -> u8 {
    high << 6 | (middle % 8) << 3 | (low % 8)
}
