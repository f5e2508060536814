//! Peephole optimisation: rules that each look at a few neighbouring instructions.
//!
//! The window is the end of the *output*. So what one rule makes is seen by the next, and one pass
//! does the work of many. A label is an instruction like any other, and so parts the window: what
//! comes after it may have been reached from elsewhere.

use phasebook_core::machine::asm::*;
use phasebook_core::machine::{
    Cond, ImproveLocally, Inst, Label, Labels, Op, Operand, Program, Reg,
};

/// A chain of jumps is followed this far, since it may be a cycle.
const MAX_HOPS: usize = 32;

pub struct Peephole;

impl ImproveLocally for Peephole {
    fn improve(&self, program: &Program) -> Program {
        program.rewrite(program.stage, |function| {
            let input = tidy_jumps(&function.code);
            let landings = Landings::new(&input);
            let mut output = Vec::with_capacity(input.len());
            for (index, &inst) in input.iter().enumerate() {
                let after = &input[index + 1..];
                let is_next = |label| landings.of(label) == landings.after(index);
                if let Some(inst) = simplify(forward_store(&output, inst), after) {
                    append(&mut output, inst, is_next, after);
                }
            }
            output
        })
    }
}

/// A load of what was just stored takes it from the register instead.
fn forward_store(before: &[Inst], inst: Inst) -> Inst {
    match (before.last().and_then(Inst::as_move), inst.as_move()) {
        (Some((stored_at, Operand::Reg(value))), Some((Operand::Reg(to), loaded_from)))
            if stored_at.is_memory()
                && stored_at == loaded_from
                && to.scalar() == value.scalar() =>
        {
            copy(to, value)
        }
        _ => inst,
    }
}

/// The rules for one instruction. `None` means that it does nothing.
fn simplify(inst: Inst, after: &[Inst]) -> Option<Inst> {
    match inst {
        Inst::Binary(Op::Mov | Op::Movsd, to, from) if to == from => None,
        Inst::Binary(Op::Add | Op::Sub, _, Operand::Imm(0)) if flags_are_dead(after) => None,
        Inst::Binary(Op::Imul, _, Operand::Imm(1)) => None,
        Inst::Binary(Op::Imul, to, Operand::Imm(n @ 2..)) if n.count_ones() == 1 => {
            Some(shl(to, i64::from(n.trailing_zeros())))
        }
        _ => Some(inst),
    }
}

/// The rules for jumps. `is_next` tells whether a label leads where `inst` would fall through to.
fn append(output: &mut Vec<Inst>, inst: Inst, is_next: impl Fn(Label) -> bool, after: &[Inst]) {
    match (inst, output.last_mut()) {
        (Inst::Jmp(target), _) if is_next(target) => {}
        (Inst::Jmp(target), Some(Inst::J(cond, over))) if is_next(*over) => {
            (*cond, *over) = (cond.negated(), target);
        }
        (Inst::J(on @ (Cond::E | Cond::Ne), target), _) => match tested_condition(output) {
            Some(cond) if flags_are_dead(after) => {
                output.pop();
                output.push(Inst::J(if on == Cond::E { cond.negated() } else { cond }, target));
            }
            _ => output.push(inst),
        },
        _ => output.push(inst),
    }
}

/// If the code ends in `setcc r`, stores of `r` and `test r, r`, the flags from before say as much.
fn tested_condition(code: &[Inst]) -> Option<Cond> {
    let [before @ .., Inst::Binary(Op::Test, Operand::Reg(reg), Operand::Reg(same))] = code else {
        return None;
    };
    match before.iter().rfind(|inst| !is_store_of(*reg, inst))? {
        Inst::Set(cond, set) if set == reg && reg == same => Some(*cond),
        _ => None,
    }
}

fn is_store_of(reg: Reg, inst: &Inst) -> bool {
    inst.as_move().is_some_and(|(to, from)| to.is_memory() && from == reg.into())
}

/// Whether the code overwrites or abandons the flags before it reads them.
pub fn flags_are_dead(after: &[Inst]) -> bool {
    let decides = |inst: &&Inst| {
        inst.reads_flags() || inst.writes_flags() || matches!(inst, Inst::Label(_) | Inst::Jmp(_))
    };
    !after.iter().find(decides).is_some_and(Inst::reads_flags)
}

fn tidy_jumps(code: &[Inst]) -> Vec<Inst> {
    let landings = Landings::new(code);
    without_dead_code(thread_jumps(code, &landings), &landings)
}

/// Sends each jump straight to the end of its chain.
fn thread_jumps(code: &[Inst], landings: &Landings) -> Vec<Inst> {
    let hop = |&label: &Label| match code.get(landings.of(label)) {
        Some(&Inst::Jmp(onward)) => Some(onward),
        _ => None,
    };
    let mut threaded = code.to_vec();
    for inst in &mut threaded {
        if let Inst::Jmp(target) | Inst::J(_, target) = inst {
            let chain = std::iter::successors(Some(*target), hop);
            *target = chain.take(MAX_HOPS).last().unwrap_or(*target);
        }
    }
    threaded
}

/// Drops the labels that no jump names, and the code that only they could reach.
fn without_dead_code(code: Vec<Inst>, landings: &Landings) -> Vec<Inst> {
    let mut is_named = vec![false; code.len()];
    for label in code.iter().filter_map(Inst::target) {
        is_named[landings.index_of(label)] = true;
    }
    let (mut kept, mut is_reachable) = (Vec::with_capacity(code.len()), true);
    for (inst, is_named) in code.into_iter().zip(is_named) {
        if is_named || is_reachable && !matches!(inst, Inst::Label(_)) {
            kept.push(inst);
            is_reachable = inst.falls_through();
        }
    }
    kept
}

/// Finds the index of the next real instruction, past any labels.
struct Landings {
    labels: Labels,
    next_real: Vec<usize>,
}

impl Landings {
    fn new(code: &[Inst]) -> Landings {
        let mut next_real = Vec::from_iter(0..=code.len());
        for index in (0..code.len()).rev().filter(|&index| matches!(code[index], Inst::Label(_))) {
            next_real[index] = next_real[index + 1];
        }
        Landings { labels: Labels::new(code), next_real }
    }

    fn index_of(&self, label: Label) -> usize {
        self.labels.find(label).expect("every label that is named is defined")
    }

    fn of(&self, label: Label) -> usize {
        self.next_real[self.index_of(label)]
    }

    fn after(&self, index: usize) -> usize {
        self.next_real[index + 1]
    }
}
