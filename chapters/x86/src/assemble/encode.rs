//! Chooses, for each of our instructions, one of the CPU's forms.
//! `Cond` is in the CPU's order, so a condition is added to its opcode.
//!
//! A library would know every form, but builds tables of thousands before it writes the first byte.
//! That takes longer than compiling a small program.

use phasebook_core::machine::{Inst, Op, Operand};
use phasebook_core::prim::Scalar;

use super::format::Width::{Byte, Usual, Wide};
use super::format::{Opcode, number};

/// The bytes of all but the jumps and padding, and how many belong to each instruction.
pub fn fixed(code: &[Inst]) -> (Vec<u8>, Vec<usize>) {
    let mut bytes = Vec::with_capacity(5 * code.len());
    let append = |&inst| {
        let start = bytes.len();
        instruction(inst, &mut bytes);
        bytes.len() - start
    };
    let sizes = code.iter().map(append).collect();
    (bytes, sizes)
}

/// Appends a jump that goes `distance` bytes from its own end.
pub fn jump(inst: &Inst, is_short: bool, distance: i32, bytes: &mut Vec<u8>) {
    match (*inst, is_short) {
        (Inst::J(cond, _), true) => bytes.push(0x70 + cond as u8),
        (Inst::J(cond, _), false) => bytes.extend([0x0f, 0x80 + cond as u8]),
        (_, true) => bytes.push(0xeb),
        (_, false) => bytes.push(0xe9),
    }
    immediate(distance.into(), if is_short { 1 } else { 4 }, bytes);
}

fn instruction(inst: Inst, bytes: &mut Vec<u8>) {
    match inst {
        Inst::Binary(op, first, Operand::Imm(n)) => with_immediate(op, first, n, bytes),
        Inst::Binary(op, first, second) => binary(op, first, second, bytes),
        Inst::Neg(operand) => Wide.opcode(0xf7).with(3, operand, bytes),
        Inst::WideMul(factor) => Wide.opcode(0xf7).with(5, factor, bytes),
        Inst::Idiv(divisor) => Wide.opcode(0xf7).with(7, divisor, bytes),
        Inst::Cqo => bytes.extend([0x48, 0x99]),
        Inst::Set(cond, to) => {
            Byte.opcode(0x0f_90 + cond as u32).with(0, to.into(), bytes);
            Byte.opcode(0x0f_b6).with(number(to), to.into(), bytes); // movzx
        }
        Inst::Cmov(cond, to, from) => {
            Wide.opcode(0x0f_40 + cond as u32).with(number(to), from, bytes);
        }
        Inst::Push(Operand::Reg(from)) => Usual.opcode(0x50).plus(from, bytes),
        Inst::Push(Operand::Imm(n)) => {
            bytes.push(0x68);
            immediate(n, 4, bytes);
        }
        Inst::Push(from) => Usual.opcode(0xff).with(6, from, bytes),
        Inst::Pop(to) => Usual.opcode(0x58).plus(to, bytes),
        Inst::Call(_) => bytes.extend([0xe8, 0, 0, 0, 0]),
        Inst::TailCall(_) => bytes.extend([0xe9, 0, 0, 0, 0]),
        Inst::Ret => bytes.push(0xc3),
        Inst::Label(_) | Inst::Jmp(_) | Inst::J(..) | Inst::Align => {}
    }
}

fn with_immediate(op: Op, first: Operand, n: i64, bytes: &mut Vec<u8>) {
    let is_small = i8::try_from(n).is_ok();
    let (code, reg, size) = match (op, first) {
        // Writing the low half of a register clears the rest, in fewer bytes.
        (Op::Mov, Operand::Reg(to)) if u32::try_from(n).is_ok() => {
            Usual.opcode(0xb8).plus(to, bytes);
            return immediate(n, 4, bytes);
        }
        (Op::Mov, Operand::Reg(to)) if i32::try_from(n).is_err() => {
            Wide.opcode(0xb8).plus(to, bytes);
            return immediate(n, 8, bytes);
        }
        (Op::Mov, _) => (0xc7, 0, 4),
        (Op::Test, _) => (0xf7, 0, 4),
        (Op::Shl, _) => (0xc1, 4, 1),
        (Op::Shr, _) => (0xc1, 5, 1),
        (Op::Sar, _) => (0xc1, 7, 1),
        (Op::Imul, Operand::Reg(to)) if is_small => (0x6b, number(to), 1),
        (Op::Imul, Operand::Reg(to)) => (0x69, number(to), 4),
        _ if is_small => (0x83, arithmetic_number(op), 1),
        _ => (0x81, arithmetic_number(op), 4),
    };
    Wide.opcode(code).with(reg, first, bytes);
    immediate(n, size, bytes);
}

/// ModRM has room for one register and one operand of any kind. The opcode says which is which.
fn binary(op: Op, first: Operand, second: Operand, bytes: &mut Vec<u8>) {
    let from_reg = |opcode: Opcode| (opcode, second, first);
    let to_reg = |opcode: Opcode| (opcode, first, second);
    let either = |from, to| match second {
        Operand::Reg(_) => from_reg(Wide.opcode(from)),
        _ => to_reg(Wide.opcode(to)),
    };
    let sse = |prefix, code| Opcode { prefix: Some(prefix), width: Usual, code };
    let wide_sse = |prefix, code| Opcode { width: Wide, ..sse(prefix, code) };
    let (opcode, reg, rm) = match op {
        // Clearing the low half clears the rest, and needs no REX for the first eight registers.
        Op::Xor if first == second => from_reg(Usual.opcode(0x31)),
        Op::Add | Op::Or | Op::And | Op::Sub | Op::Xor | Op::Cmp => {
            let row = 8 * u32::from(arithmetic_number(op));
            either(row + 1, row + 3)
        }
        Op::Mov => either(0x89, 0x8b),
        Op::Test => either(0x85, 0x85),
        Op::Lea => to_reg(Wide.opcode(0x8d)),
        Op::Imul => to_reg(Wide.opcode(0x0f_af)),
        Op::Movsd if first.is_memory() => from_reg(sse(0xf2, 0x0f_11)),
        Op::Movsd if second.is_memory() => to_reg(sse(0xf2, 0x0f_10)),
        // `movapd` writes the whole register, so it need not wait for the old value.
        Op::Movsd => to_reg(sse(0x66, 0x0f_28)),
        Op::Movq if first.reg().is_some_and(|to| to.scalar() == Scalar::Float) => {
            to_reg(wide_sse(0x66, 0x0f_6e))
        }
        Op::Movq => from_reg(wide_sse(0x66, 0x0f_7e)),
        Op::Addsd => to_reg(sse(0xf2, 0x0f_58)),
        Op::Subsd => to_reg(sse(0xf2, 0x0f_5c)),
        Op::Mulsd => to_reg(sse(0xf2, 0x0f_59)),
        Op::Divsd => to_reg(sse(0xf2, 0x0f_5e)),
        Op::Sqrtsd => to_reg(sse(0xf2, 0x0f_51)),
        Op::Floor | Op::Ceil => to_reg(sse(0x66, 0x0f_3a_0b)),
        Op::Andpd => to_reg(sse(0x66, 0x0f_54)),
        Op::Xorpd => to_reg(sse(0x66, 0x0f_57)),
        Op::Ucomisd => to_reg(sse(0x66, 0x0f_2e)),
        Op::Cvtsi2sd => to_reg(wide_sse(0xf2, 0x0f_2a)),
        Op::Cvttsd2si => to_reg(wide_sse(0xf2, 0x0f_2c)),
        Op::Shl | Op::Shr | Op::Sar => unreachable!("a shift is by an immediate"),
    };
    opcode.with(number(reg.reg().expect("at most one operand is in memory")), rm, bytes);
    bytes.extend(rounding_mode(op));
}

/// These share their forms, and differ only in three bits.
fn arithmetic_number(op: Op) -> u8 {
    match op {
        Op::Add => 0,
        Op::Or => 1,
        Op::And => 4,
        Op::Sub => 5,
        Op::Xor => 6,
        Op::Cmp => 7,
        _ => unreachable!("`{op}` takes no immediate"),
    }
}

/// The last byte of `roundsd`.
fn rounding_mode(op: Op) -> Option<u8> {
    match op {
        Op::Floor => Some(9),
        Op::Ceil => Some(10),
        _ => None,
    }
}

fn immediate(n: i64, size: usize, bytes: &mut Vec<u8>) {
    bytes.extend(&n.to_le_bytes()[..size]);
}

/// The distance to a constant or a callee ends its instruction, but for the mode of `roundsd`.
pub fn bytes_after_reference(inst: &Inst) -> usize {
    usize::from(matches!(*inst, Inst::Binary(op, ..) if rounding_mode(op).is_some()))
}

/// `jmp [rip + 2]`, two bytes of `int3`, and the address that it jumps to.
pub fn stub(address: u64) -> impl Iterator<Item = u8> {
    [0xff, 0x25, 2, 0, 0, 0, 0xcc, 0xcc].into_iter().chain(address.to_le_bytes())
}

/// The longest of the recommended no-ops that fits in `room` bytes.
pub fn no_op(room: usize) -> &'static [u8] {
    match room {
        1 => &[0x90],
        2 => &[0x66, 0x90],
        3 => &[0x0f, 0x1f, 0],
        4 => &[0x0f, 0x1f, 0x40, 0],
        5 => &[0x0f, 0x1f, 0x44, 0, 0],
        6 => &[0x66, 0x0f, 0x1f, 0x44, 0, 0],
        7 => &[0x0f, 0x1f, 0x80, 0, 0, 0, 0],
        8 => &[0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
        _ => &[0x66, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
    }
}
