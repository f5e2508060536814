//! The last pass: what matters to real CPUs, though it saves the emulator hardly a step.

use phasebook_core::machine::asm::*;
use phasebook_core::machine::{Address, Cond, Inst, Label, Labels, Op, Operand, Program, Reg};

use crate::peephole::flags_are_dead;

/// A loop longer than this gains nothing that one could measure from being rotated or aligned.
const MAX_LOOP_LENGTH: usize = 200;

pub fn polish(program: &Program) -> Program {
    program.rewrite(program.stage, |function| {
        let labels = Labels::new(&function.code);
        let mut unused = (0..).map(Label).filter(|&label| labels.find(label).is_none());
        let mut code = Vec::with_capacity(function.code.len() + 8);
        for (index, &inst) in function.code.iter().enumerate() {
            let after = &function.code[index + 1..];
            match inst {
                Inst::Jmp(head) if let Some(found) = find_loop(&code, head, after) => {
                    rotate(&mut code, found, unused.next().expect("labels do not run out"));
                }
                _ => shorten(&mut code, inst, after),
            }
        }
        align_inner_loops(code)
    })
}

/// Picks the form of an instruction that is shortest, or that waits for least.
fn shorten(code: &mut Vec<Inst>, inst: Inst, after: &[Inst]) {
    match inst {
        Inst::Binary(Op::Mov, to @ Operand::Reg(_), Operand::Imm(0)) if flags_are_dead(after) => {
            code.push(xor(to, to));
        }
        Inst::Binary(Op::Lea, Operand::Reg(to), Operand::Mem(sum)) if flags_are_dead(after) => {
            code.push(as_addition(to, sum).unwrap_or(inst));
        }
        // These keep the upper half of their destination, and so would wait for its last writer.
        Inst::Binary(Op::Cvtsi2sd | Op::Sqrtsd | Op::Floor | Op::Ceil, to, from) if to != from => {
            code.extend([xorpd(to, to), inst]);
        }
        // Arithmetic has already set the zero flag.
        Inst::Binary(Op::Test, tested, same) if tested == same => match (code.last(), after) {
            (
                Some(&Inst::Binary(Op::Add | Op::Sub | Op::And, to, _)),
                [Inst::J(Cond::E | Cond::Ne, _), rest @ ..],
            ) if to == tested && flags_are_dead(rest) => {}
            _ => code.push(inst),
        },
        _ => code.push(inst),
    }
}

/// `lea` as `add` or `sub`, if its destination is one of its two terms.
fn as_addition(to: Reg, Address { base, index, offset }: Address) -> Option<Inst> {
    match (index, offset) {
        (None, -0x7fff_ffff..0) if base == to => Some(sub(to, i64::from(-offset))),
        (None, _) if base == to => Some(add(to, i64::from(offset))),
        (Some((other, 1)), 0) if base == to => Some(add(to, other)),
        (Some((other, 1)), 0) if other == to => Some(add(to, base)),
        _ => None,
    }
}

/// A loop at the end of the code, which `jmp head` would close.
struct OpenLoop {
    head: Label,
    start: usize,
    /// The index of its last jump to what comes after it, which is taken if `leaves` holds.
    exit_test: usize,
    leaves: Cond,
}

fn find_loop(code: &[Inst], head: Label, after: &[Inst]) -> Option<OpenLoop> {
    let mut recent = (0..code.len()).rev().take(MAX_LOOP_LENGTH);
    let start = recent.find(|&index| is_label(&code[index], head))?;
    let exits = after.iter().take_while(|inst| matches!(inst, Inst::Label(_)));
    (start..code.len()).rev().find_map(|exit_test| match code[exit_test] {
        Inst::J(leaves, target) if exits.clone().any(|exit| is_label(exit, target)) => {
            Some(OpenLoop { head, start, exit_test, leaves })
        }
        _ => None,
    })
}

fn is_label(inst: &Inst, label: Label) -> bool {
    matches!(*inst, Inst::Label(here) if here == label)
}

/// Makes the exit test the jump that closes the loop:
///
/// ```text
/// head: A; jcc exit; B; jmp head; exit:    becomes    jmp head; top: B; head: A; jncc top; exit:
/// ```
fn rotate(code: &mut Vec<Inst>, OpenLoop { head, start, exit_test, leaves }: OpenLoop, top: Label) {
    code[exit_test] = Inst::J(leaves.negated(), top);
    code[start..].rotate_left(exit_test + 1 - start);
    code.splice(start..start, [Inst::Jmp(head), Inst::Label(top)]);
}

fn align_inner_loops(code: Vec<Inst>) -> Vec<Inst> {
    let starts = inner_loop_starts(&code);
    if starts.is_empty() {
        return code;
    }
    let (mut aligned, mut copied) = (Vec::with_capacity(code.len() + starts.len()), 0);
    for start in starts {
        aligned.extend(&code[copied..start]);
        aligned.push(Inst::Align);
        copied = start;
    }
    aligned.extend(&code[copied..]);
    aligned
}

/// A jump backwards closes a loop, which is an inner one if no other such jump is inside it.
fn inner_loop_starts(code: &[Inst]) -> Vec<usize> {
    let labels = Labels::new(code);
    let (mut starts, mut last_end) = (Vec::new(), 0);
    for (end, inst) in code.iter().enumerate() {
        if let Some(start) = inst.target().and_then(|label| labels.find(label))
            && start < end
        {
            if start >= last_end && end - start <= MAX_LOOP_LENGTH {
                starts.push(start);
            }
            last_end = end;
        }
    }
    starts
}
