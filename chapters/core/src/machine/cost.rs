//! A simple model of time, for scheduling.
//!
//! The model CPU starts one instruction per cycle, in order. An instruction waits until all that it
//! reads is ready, and its results are ready [`latency`] cycles after it starts. At the end of each
//! [region](regions) the CPU waits for everything to finish.
//!
//! ```
//! use phasebook_core::machine::{asm::*, cost::cycles, reg::*};
//!
//! let (a, b) = (mulsd(XMM0, XMM0), mulsd(XMM1, XMM1));
//! assert_eq!(cycles(&[a, a, b, b]), 13);
//! assert_eq!(cycles(&[a, b, a, b]), 9);
//! ```

use std::collections::HashMap;
use std::ops::Range;

use super::{Inst, Op, Operand};

/// The cycles from when an instruction starts until its results can be used.
#[inline]
pub fn latency(inst: &Inst) -> u32 {
    let work = match inst {
        Inst::Binary(Op::Imul | Op::Addsd | Op::Subsd | Op::Ucomisd | Op::Movq, ..) => 3,
        Inst::Binary(Op::Mulsd | Op::Cvtsi2sd | Op::Cvttsd2si | Op::Floor | Op::Ceil, ..) => 4,
        Inst::WideMul(_) => 4,
        Inst::Binary(Op::Divsd, ..) => 13,
        Inst::Binary(Op::Sqrtsd, ..) | Inst::Idiv(_) => 18,
        _ => 1,
    };
    work + if inst.effects().loads.is_some() { 3 } else { 0 }
}

/// The stretches of code within which instructions may change places. They hold everything but
/// labels, padding, jumps, calls, returns, and a comparison that is followed at once by a jump:
/// real CPUs run that pair as one instruction, so it stays together.
pub fn regions(code: &[Inst]) -> impl Iterator<Item = Range<usize>> {
    let is_fixed = |index: &usize| match code[*index..] {
        [Inst::Label(_) | Inst::Align | Inst::Jmp(_) | Inst::J(..), ..] => true,
        [Inst::Call(_) | Inst::TailCall(_) | Inst::Ret, ..] => true,
        [Inst::Binary(op, ..), Inst::J(..), ..] => op.is_comparison(),
        _ => false,
    };
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = (end..code.len()).find(|index| !is_fixed(index))?;
        end = (start..code.len()).find(is_fixed).unwrap_or(code.len());
        Some(start..end)
    })
}

/// The cycle in which each instruction of a region starts.
pub fn start_cycles(region: &[Inst]) -> Vec<u32> {
    let mut ready: HashMap<Operand, u32> = HashMap::new();
    let (mut flags_ready, mut next_cycle) = (0, 0);
    let start_of = |inst: &Inst| {
        let effects = inst.effects();
        let inputs = effects.reads.map(Operand::Reg).chain(effects.loads);
        let waits = inputs.filter_map(|input| ready.get(&input).copied());
        let start =
            waits.chain(effects.reads_flags.then_some(flags_ready)).fold(next_cycle, u32::max);
        let finish = start + latency(inst);
        let outputs = effects.writes.map(Operand::Reg).chain(effects.stores);
        ready.extend(outputs.map(|output| (output, finish)));
        if effects.writes_flags {
            flags_ready = finish;
        }
        next_cycle = start + 1;
        start
    };
    region.iter().map(start_of).collect()
}

/// The cycles that a region takes, until its last result is ready.
pub fn cycles(region: &[Inst]) -> u32 {
    let starts = start_cycles(region).into_iter().zip(region);
    starts.map(|(start, inst)| start + latency(inst)).max().unwrap_or(0)
}
