//! What each instruction reads and writes, the registers that it does not name included.

use super::convention::{CALLER_SAVED, Location, locations, result_reg};
use super::reg::{RAX, RDX, RSP};
use super::{Function, Inst, Op, Operand, Program, Regs};

/// An instruction does all its reading before any of its writing.
#[derive(Clone, Copy, Debug)]
pub struct Effects {
    /// A call reads its arguments' registers, and `ret` the result's.
    pub reads: Regs,
    /// A call writes every caller-saved register.
    pub writes: Regs,
    pub reads_flags: bool,
    pub writes_flags: bool,
    /// The operand in memory that it reads.
    pub loads: Option<Operand>,
    /// The operand in memory that it writes.
    pub stores: Option<Operand>,
}

impl Program {
    /// The effects of an instruction of `function`.
    ///
    /// ```
    /// use phasebook_core::machine::{Program, reg::*};
    ///
    /// let program: Program = "ks.f:  # (int) -> int \n idiv rdi".parse()?;
    /// let function = &program.functions[program.main()];
    /// let effects = program.effects(function, &function.code[0]);
    /// assert_eq!(Vec::from_iter(effects.reads), [RAX, RDX, RDI]);
    /// assert_eq!(Vec::from_iter(effects.writes), [RAX, RDX]);
    /// # Ok::<(), phasebook_core::text::ReadError>(())
    /// ```
    #[inline]
    pub fn effects(&self, function: &Function, inst: &Inst) -> Effects {
        let mut effects = inst.effects();
        match *inst {
            Inst::Ret => effects.reads.insert(result_reg(function.result)),
            _ if let Some(callee) = inst.callee() => {
                for location in locations(self.params_of(callee).iter().copied()) {
                    if let Location::Reg(reg) = location {
                        effects.reads.insert(reg);
                    }
                }
            }
            _ => {}
        }
        effects
    }
}

impl Inst {
    /// As [`Program::effects`], but without what `call` and `ret` read, which depends on types.
    #[inline]
    pub fn effects(&self) -> Effects {
        let (reads, writes) = match self {
            Inst::Cqo => (Regs::of(&[RAX]), Regs::of(&[RDX])),
            Inst::Idiv(_) => (Regs::of(&[RAX, RDX]), Regs::of(&[RAX, RDX])),
            Inst::WideMul(_) => (Regs::of(&[RAX]), Regs::of(&[RAX, RDX])),
            Inst::Push(_) | Inst::Pop(_) => (Regs::of(&[RSP]), Regs::of(&[RSP])),
            Inst::Call(_) => (Regs::of(&[]), CALLER_SAVED),
            _ => (Regs::of(&[]), Regs::of(&[])),
        };
        let (reads_flags, writes_flags) = (self.reads_flags(), self.writes_flags());
        let mut effects =
            Effects { reads, writes, reads_flags, writes_flags, loads: None, stores: None };
        match *self {
            Inst::Binary(_, to, _) if self.is_zeroing() => effects.write(to),
            Inst::Binary(Op::Lea, to, address) => {
                effects.locate(address);
                effects.write(to);
            }
            Inst::Binary(op, first, second) => {
                effects.read(second);
                if op.reads_first() {
                    effects.read(first);
                }
                if !op.is_comparison() {
                    effects.write(first);
                }
            }
            Inst::Cmov(_, to, from) => {
                effects.read(from);
                effects.read(to.into());
                effects.write(to.into());
            }
            Inst::Neg(operand) => {
                effects.read(operand);
                effects.write(operand);
            }
            Inst::Idiv(from) | Inst::WideMul(from) | Inst::Push(from) => effects.read(from),
            Inst::Set(_, to) | Inst::Pop(to) => effects.write(to.into()),
            _ => {}
        }
        effects
    }

    #[inline]
    pub fn reads_flags(&self) -> bool {
        matches!(self, Inst::J(..) | Inst::Set(..) | Inst::Cmov(..))
    }

    #[inline]
    pub fn writes_flags(&self) -> bool {
        use Op::*;
        match self {
            Inst::Binary(op, ..) => {
                op.is_comparison()
                    || matches!(op, Add | Sub | And | Or | Xor | Imul | Shl | Shr | Sar)
            }
            _ => matches!(self, Inst::Neg(_) | Inst::Idiv(_) | Inst::WideMul(_) | Inst::Call(_)),
        }
    }

    /// `xor rax, rax` gives 0 whatever was there, and the CPU knows that it reads nothing.
    #[inline]
    pub(super) fn is_zeroing(&self) -> bool {
        matches!(self, Inst::Binary(Op::Xor | Op::Sub | Op::Xorpd, a, b) if a == b)
    }
}

impl Op {
    /// Whether the old value of the first operand matters.
    #[inline]
    pub fn reads_first(self) -> bool {
        use Op::*;
        !matches!(self, Mov | Lea | Movsd | Movq | Sqrtsd | Floor | Ceil | Cvtsi2sd | Cvttsd2si)
    }

    /// Whether it writes nothing but the flags.
    #[inline]
    pub fn is_comparison(self) -> bool {
        matches!(self, Op::Cmp | Op::Test | Op::Ucomisd)
    }
}

impl Effects {
    #[inline]
    fn read(&mut self, operand: Operand) {
        match operand {
            Operand::Reg(reg) => self.reads.insert(reg),
            Operand::Imm(_) => {}
            _ => self.loads = Some(operand),
        }
        self.locate(operand);
    }

    #[inline]
    fn write(&mut self, operand: Operand) {
        match operand {
            Operand::Reg(reg) => self.writes.insert(reg),
            _ => self.stores = Some(operand),
        }
        self.locate(operand);
    }

    /// Working out an address reads its registers.
    #[inline]
    fn locate(&mut self, operand: Operand) {
        if let Operand::Mem(address) = operand {
            self.reads.insert(address.base);
            if let Some((index, _)) = address.index {
                self.reads.insert(index);
            }
        }
    }
}
