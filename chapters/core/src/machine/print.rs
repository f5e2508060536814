//! The printer. Final code is printed as GNU `as` reads it; types and stages go in comments.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use super::{Address, Callee, Function, Inst, Op, Operand, Program, Reg, Slot};
use crate::prim::{DIVISION_BY_ZERO_SYMBOL, FunctionId, function_symbol};
use crate::support::Id;
use crate::text::commas;

impl Display for Program {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "# stage: {}\n    .intel_syntax noprefix\n    .text", self.stage)?;
        for (id, Function { name, is_entry, params, result, code }) in self.functions.iter() {
            let symbol = function_symbol(name);
            writeln!(f, "\n    .p2align 4")?;
            if *is_entry {
                writeln!(f, "    .globl {symbol}")?;
            }
            let visibility = if *is_entry { "pub " } else { "" };
            writeln!(f, "{symbol}:  # {visibility}({}) -> {result}", commas(params))?;
            for inst in code {
                writeln!(f, "{}", self.line(id, inst))?;
            }
        }
        let constants = self.constants();
        if !constants.is_empty() {
            writeln!(f, "\n    .section .rodata\n    .p2align 3")?;
        }
        for bits in constants {
            writeln!(f, "{}: .quad {bits:#018x}", constant_symbol(bits))?;
        }
        writeln!(f, "\n    .section .note.GNU-stack, \"\", @progbits")
    }
}

impl Program {
    /// An instruction of a function, as the whole program prints it.
    pub fn line(&self, function: FunctionId, inst: &Inst) -> String {
        let label = |label: super::Label| format!(".L{}_{}", function.0, label.0);
        match *inst {
            Inst::Label(here) => format!("{}:", label(here)),
            Inst::Jmp(target) => format!("    jmp {}", label(target)),
            Inst::J(cond, target) => format!("    j{cond} {}", label(target)),
            Inst::Call(Callee::Function(id)) if let Some(callee) = self.functions.get(id) => {
                format!("    call {}", function_symbol(&callee.name))
            }
            Inst::TailCall(id) if let Some(callee) = self.functions.get(id) => {
                format!("    jmp {}", function_symbol(&callee.name))
            }
            _ => format!("    {inst}"),
        }
    }

    /// The bits of every [`Operand::Const`] in the program.
    pub fn constants(&self) -> BTreeSet<u64> {
        let code = self.functions.values().flat_map(|function| &function.code);
        let bits = |operand| if let Operand::Const(bits) = operand { Some(bits) } else { None };
        code.flat_map(Inst::operands).filter_map(bits).collect()
    }
}

/// The label of a constant spells its value, with `m` for a minus sign: `.Lfloat_m1.5`.
pub fn constant_symbol(bits: u64) -> String {
    match f64::from_bits(bits) {
        x if x.is_nan() => format!(".Lbits_{bits:x}"),
        x => format!(".Lfloat_{x:?}").replace('-', "m"),
    }
}

impl Display for Inst {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match *self {
            Inst::Binary(Op::Lea, to, Operand::Mem(address)) => write!(f, "lea {to}, {address}"),
            // Between registers, `movsd` would wait for the half of the destination that it keeps.
            Inst::Binary(Op::Movsd, Operand::Reg(to), Operand::Reg(from)) => {
                write!(f, "movapd {to}, {from}")
            }
            Inst::Binary(Op::Floor, to, from) => write!(f, "roundsd {to}, {from}, 9"),
            Inst::Binary(Op::Ceil, to, from) => write!(f, "roundsd {to}, {from}, 10"),
            Inst::Binary(op, first, second) => write!(f, "{op} {first}, {second}"),
            Inst::Neg(operand) => write!(f, "neg {operand}"),
            Inst::Cqo => f.write_str("cqo"),
            Inst::Idiv(divisor) => write!(f, "idiv {divisor}"),
            Inst::WideMul(factor) => write!(f, "imul {factor}"),
            Inst::Set(cond, to) => write!(f, "set{cond} {0}; movzx {to}, {0}", low_byte(to)),
            Inst::Cmov(cond, to, from) => write!(f, "cmov{cond} {to}, {from}"),
            Inst::Push(from) => write!(f, "push {from}"),
            Inst::Pop(to) => write!(f, "pop {to}"),
            Inst::Label(label) => write!(f, "{label}:"),
            Inst::Jmp(target) => write!(f, "jmp {target}"),
            Inst::J(cond, target) => write!(f, "j{cond} {target}"),
            Inst::Call(Callee::Function(id)) => write!(f, "call {id}"),
            Inst::Call(Callee::Routine(routine)) => write!(f, "call {}", routine.symbol()),
            Inst::Call(Callee::DivisionByZero) => write!(f, "call {DIVISION_BY_ZERO_SYMBOL}"),
            Inst::TailCall(id) => write!(f, "jmp {id}"),
            Inst::Ret => f.write_str("ret"),
            Inst::Align => f.write_str(".balign 32"),
        }
    }
}

fn low_byte(reg: Reg) -> String {
    let named = ["al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil"].get(reg.index());
    named.map_or_else(|| format!("{reg}b"), |&name| name.into())
}

impl Display for Operand {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match *self {
            Operand::Reg(reg) => reg.fmt(f),
            Operand::Imm(n) => n.fmt(f),
            Operand::Mem(address) => write!(f, "qword ptr {address}"),
            Operand::Slot(Slot::Spill(n)) => write!(f, "spill[{n}]"),
            Operand::Slot(Slot::Incoming(n)) => write!(f, "incoming[{n}]"),
            Operand::Slot(Slot::Outgoing(n)) => write!(f, "outgoing[{n}]"),
            Operand::Const(bits) => write!(f, "qword ptr [rip + {}]", constant_symbol(bits)),
        }
    }
}

impl Display for Address {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "[{}", self.base)?;
        if let Some((index, scale)) = self.index {
            write!(f, " + {index}*{scale}")?;
        }
        match self.offset {
            0 => f.write_str("]"),
            1.. => write!(f, " + {}]", self.offset),
            _ => write!(f, " - {}]", self.offset.unsigned_abs()),
        }
    }
}
