//! Instructions and their operands. Every operand is 64 bits wide.

use serde::{Deserialize, Serialize};

use super::Reg;
use crate::prim::{FunctionId, Routine, Value};
use crate::support::define_id;
use crate::text::word_enum;

define_id! {
    /// A place in a function's code. Each function may number its labels as it likes.
    Label, ".L"
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Inst {
    /// `op destination, source`. At most one of the two is in memory.
    Binary(Op, Operand, Operand),
    /// Negates an integer.
    Neg(Operand),
    /// Fills `rdx` with the sign of `rax`, as `idiv` needs.
    Cqo,
    /// Divides `rdx:rax` by a register or by memory: the quotient goes to `rax`, the remainder to
    /// `rdx`. The CPU faults on a divisor of 0, and on the least integer divided by -1.
    Idiv(Operand),
    /// The signed 128-bit product of `rax` and a register or memory goes to `rdx:rax`.
    WideMul(Operand),
    /// The register becomes 1 if the condition holds, else 0. It stands for `setcc` and `movzx`.
    Set(Cond, Reg),
    /// Moves an integer from a register or memory if the condition holds.
    Cmov(Cond, Reg, Operand),
    /// Pushes an integer register, a 32-bit immediate, or 8 bytes of memory.
    Push(Operand),
    Pop(Reg),
    Label(Label),
    Jmp(Label),
    /// Jumps if the condition holds.
    J(Cond, Label),
    Call(Callee),
    /// Jumps to a function, which then returns in this one's place. The frame must be gone, as for
    /// `ret`, and every argument in a register. No exercise needs it.
    TailCall(FunctionId),
    Ret,
    /// Pads the code with no-ops, so that a loop starts where the CPU fetches best.
    Align,
}

word_enum! {
    /// The instructions with two operands. Only `mov` to a register takes an immediate that does
    /// not fit in 32 bits with its sign.
    Op {
        /// Copies 8 bytes among integer registers and memory. Like every move, it keeps the flags.
        Mov = "mov",
        /// Puts an address in a register, and so adds without touching the flags.
        Lea = "lea",
        Add = "add",
        Sub = "sub",
        And = "and",
        Or = "or",
        Xor = "xor",
        /// Multiplies into a register. Do not read the flags afterwards.
        Imul = "imul",
        /// Shifts by an immediate from 0 to 63. Do not read the flags after a shift.
        Shl = "shl",
        /// Shifts zeros in.
        Shr = "shr",
        /// Shifts copies of the sign in.
        Sar = "sar",
        /// Sets the flags as `sub` would.
        Cmp = "cmp",
        /// Sets the flags as `and` would.
        Test = "test",
        /// Copies a float among `xmm` registers and memory.
        Movsd = "movsd",
        /// Copies bits from an integer register to an `xmm` register, or back.
        Movq = "movq",
        /// Like all float arithmetic, works into an `xmm` register and keeps the flags.
        Addsd = "addsd",
        Subsd = "subsd",
        Mulsd = "mulsd",
        Divsd = "divsd",
        Sqrtsd = "sqrtsd",
        /// `roundsd` downwards.
        Floor = "floorsd",
        /// `roundsd` upwards.
        Ceil = "ceilsd",
        /// On the bits of two `xmm` registers.
        Andpd = "andpd",
        /// On the bits of two `xmm` registers.
        Xorpd = "xorpd",
        /// Compares floats, for the *unsigned* conditions. If either is NaN, then [`Cond::P`],
        /// [`Cond::E`], [`Cond::B`] and [`Cond::Be`] all hold.
        Ucomisd = "ucomisd",
        /// Integer to float.
        Cvtsi2sd = "cvtsi2sd",
        /// Float to integer, truncating. NaN and whatever is out of range give the least integer.
        Cvttsd2si = "cvttsd2si",
    }
}

word_enum! {
    /// A test of the flags. After `cmp a, b` it tells how `a` stands to `b`.
    Cond {
        /// The subtraction overflowed.
        O = "o",
        No = "no",
        /// Below: less, as unsigned integers or as floats.
        B = "b",
        Ae = "ae",
        E = "e",
        Ne = "ne",
        Be = "be",
        /// Above: greater, as unsigned integers or as floats.
        A = "a",
        /// The result is negative.
        S = "s",
        Ns = "ns",
        /// Parity: after `ucomisd`, one side was NaN.
        P = "p",
        Np = "np",
        /// Less, as signed integers.
        L = "l",
        Ge = "ge",
        Le = "le",
        G = "g",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Operand {
    Reg(Reg),
    Imm(i64),
    /// 8 bytes of the stack. Only final code may name addresses, but for `lea`.
    Mem(Address),
    /// 8 bytes of a frame that is not laid out yet. Final code has none.
    Slot(Slot),
    /// 8 bytes of read-only memory that hold these bits. x86 has no float immediates, so this is
    /// what `Operand::from(1.5)` makes.
    Const(u64),
}

/// `base + index * scale + offset`, where the scale is 1, 2, 4 or 8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Address {
    pub base: Reg,
    pub index: Option<(Reg, u8)>,
    pub offset: i32,
}

/// Slots of each kind count up from 0. Two different slots never overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Slot {
    /// The function's own. It keeps its value across calls.
    Spill(u32),
    /// An argument that this function received on the stack.
    Incoming(u32),
    /// An argument that the next call takes on the stack.
    Outgoing(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Callee {
    Function(FunctionId),
    /// It returns a float.
    Routine(Routine),
    /// It takes a [packed position](crate::prim::Position::pack), and does not return.
    DivisionByZero,
}

impl Inst {
    /// The operands that it names, in the order of its text.
    #[inline]
    pub fn operands(&self) -> impl Iterator<Item = Operand> + use<> {
        let (first, second) = match *self {
            Inst::Binary(_, first, second) => (Some(first), Some(second)),
            Inst::Cmov(_, first, second) => (Some(first.into()), Some(second)),
            Inst::Neg(only) | Inst::Idiv(only) | Inst::WideMul(only) | Inst::Push(only) => {
                (Some(only), None)
            }
            Inst::Set(_, only) | Inst::Pop(only) => (Some(only.into()), None),
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }

    /// The instruction with `rename(reg)` in the place of each register that it names.
    #[inline]
    pub fn map_regs(self, mut rename: impl FnMut(Reg) -> Reg) -> Inst {
        match self {
            Inst::Set(cond, reg) => Inst::Set(cond, rename(reg)),
            Inst::Pop(reg) => Inst::Pop(rename(reg)),
            Inst::Cmov(cond, to, from) => Inst::Cmov(cond, rename(to), from.map_regs(rename)),
            _ => self.map_operands(|operand| operand.map_regs(&mut rename)),
        }
    }

    /// Visits each register that it names.
    #[inline]
    pub fn for_each_reg(&self, mut visit: impl FnMut(Reg)) {
        self.map_regs(|reg| {
            visit(reg);
            reg
        });
    }

    /// The instruction with `replace(operand)` in the place of each field that is an [`Operand`].
    #[inline]
    pub fn map_operands(self, mut replace: impl FnMut(Operand) -> Operand) -> Inst {
        match self {
            Inst::Binary(op, first, second) => Inst::Binary(op, replace(first), replace(second)),
            Inst::Cmov(cond, to, from) => Inst::Cmov(cond, to, replace(from)),
            Inst::Neg(only) => Inst::Neg(replace(only)),
            Inst::Idiv(only) => Inst::Idiv(replace(only)),
            Inst::WideMul(only) => Inst::WideMul(replace(only)),
            Inst::Push(only) => Inst::Push(replace(only)),
            _ => self,
        }
    }

    /// The destination and source of a `mov` or `movsd`.
    #[inline]
    pub fn as_move(&self) -> Option<(Operand, Operand)> {
        match *self {
            Inst::Binary(Op::Mov | Op::Movsd, to, from) => Some((to, from)),
            _ => None,
        }
    }

    /// The destination and source of a move from one register to another.
    #[inline]
    pub fn as_copy(&self) -> Option<(Reg, Reg)> {
        self.as_move().and_then(|(to, from)| to.reg().zip(from.reg()))
    }

    /// What it calls.
    #[inline]
    pub fn callee(&self) -> Option<Callee> {
        match *self {
            Inst::Call(callee) => Some(callee),
            Inst::TailCall(id) => Some(Callee::Function(id)),
            _ => None,
        }
    }

    /// The label that it may jump to.
    #[inline]
    pub fn target(&self) -> Option<Label> {
        match *self {
            Inst::Jmp(label) | Inst::J(_, label) => Some(label),
            _ => None,
        }
    }

    /// Labels and padding are in the code, but are no work for the CPU.
    #[inline]
    pub fn is_executed(&self) -> bool {
        !matches!(self, Inst::Label(_) | Inst::Align)
    }

    /// Whether the instruction after it can run next.
    #[inline]
    pub fn falls_through(&self) -> bool {
        !matches!(
            self,
            Inst::Jmp(_) | Inst::Ret | Inst::TailCall(_) | Inst::Call(Callee::DivisionByZero)
        )
    }
}

impl Cond {
    /// The condition that holds exactly when this one does not.
    pub fn negated(self) -> Cond {
        Cond::ALL[self as usize ^ 1]
    }
}

impl Operand {
    #[inline]
    pub fn reg(self) -> Option<Reg> {
        match self {
            Operand::Reg(reg) => Some(reg),
            _ => None,
        }
    }

    #[inline]
    pub fn is_memory(self) -> bool {
        matches!(self, Operand::Mem(_) | Operand::Slot(_) | Operand::Const(_))
    }

    #[inline]
    fn map_regs(self, mut rename: impl FnMut(Reg) -> Reg) -> Operand {
        match self {
            Operand::Reg(reg) => Operand::Reg(rename(reg)),
            Operand::Mem(Address { base, index, offset }) => {
                let base = rename(base);
                let index = index.map(|(reg, scale)| (rename(reg), scale));
                Operand::Mem(Address { base, index, offset })
            }
            _ => self,
        }
    }
}

macro_rules! operand_from {
    ($($name:ident: $type:ty => $operand:expr,)+) => {$(
        impl From<$type> for Operand {
            #[inline]
            fn from($name: $type) -> Operand {
                $operand
            }
        }
    )+};
}

operand_from! {
    reg: Reg => Operand::Reg(reg),
    n: i64 => Operand::Imm(n),
    x: f64 => Operand::Const(x.to_bits()),
    address: Address => Operand::Mem(address),
    slot: Slot => Operand::Slot(slot),
    value: Value => match value {
        Value::Int(n) => n.into(),
        Value::Float(x) => x.into(),
    },
}
