//! The last pass: what matters to real CPUs, though it saves the emulator hardly a step.

use phasebook_core::machine::asm::*;
use phasebook_core::machine::{Address, Cond, Inst, Label, Labels, Op, Operand, Program};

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
                Inst::Jmp(head) if rotate(&mut code, head, after, &mut unused).is_some() => {}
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
            code.push(match sum {
                Address { base, index: None, offset: n @ -0x7fff_ffff..0 } if base == to => {
                    sub(to, i64::from(-n))
                }
                Address { base, index: None, offset: n } if base == to => add(to, i64::from(n)),
                Address { base, index: Some((other, 1)), offset: 0 } if base == to => {
                    add(to, other)
                }
                Address { base, index: Some((other, 1)), offset: 0 } if other == to => {
                    add(to, base)
                }
                _ => inst,
            });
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

/// Where `jmp head` would close a loop, tries to make its exit test the jump that closes it:
///
/// ```text
/// head: A; jcc exit; B; jmp head; exit:    becomes    jmp head; top: B; head: A; jncc top; exit:
/// ```
fn rotate(
    code: &mut Vec<Inst>,
    head: Label,
    after: &[Inst],
    unused: &mut impl Iterator<Item = Label>,
) -> Option<()> {
    let is_here = |inst: &Inst, label| matches!(*inst, Inst::Label(here) if here == label);
    let exits = after.iter().take_while(|inst| matches!(inst, Inst::Label(_)));
    let mut recent = (0..code.len()).rev().take(MAX_LOOP_LENGTH);
    let start = recent.find(|&index| is_here(&code[index], head))?;
    let (test, cond) = (start..code.len()).rev().find_map(|index| match code[index] {
        Inst::J(cond, target) if exits.clone().any(|exit| is_here(exit, target)) => {
            Some((index, cond))
        }
        _ => None,
    })?;
    let top = unused.next()?;
    code[test] = Inst::J(cond.negated(), top);
    code[start..].rotate_left(test + 1 - start);
    code.splice(start..start, [Inst::Jmp(head), Inst::Label(top)]);
    Some(())
}

fn align_inner_loops(mut code: Vec<Inst>) -> Vec<Inst> {
    let labels = Labels::new(&code);
    let (mut starts, mut last_end) = (Vec::new(), 0);
    for (end, inst) in code.iter().enumerate() {
        if let Some(start) =
            inst.target().and_then(|label| labels.find(label)).filter(|&at| at < end)
        {
            if start >= last_end && end - start <= MAX_LOOP_LENGTH {
                starts.push(start);
            }
            last_end = end;
        }
    }
    if !starts.is_empty() {
        let mut starts = starts.into_iter().peekable();
        let mut aligned = Vec::with_capacity(code.len() + starts.len());
        for (index, inst) in code.into_iter().enumerate() {
            aligned.extend(starts.next_if_eq(&index).map(|_| Inst::Align));
            aligned.push(inst);
        }
        code = aligned;
    }
    code
}
