//! The `x86` engine's register allocator: priority-based, on live ranges, in near-linear time.
//!
//! 1. Find each register's live [`ranges`], and guess each block's [`frequency`].
//! 2. [`coalesce`] the ends of copies into *bundles*, the most frequent copies first.
//! 3. [`assign`] each bundle one home for its whole life, the most densely used first.
//! 4. Rewrite the code, as the textbook allocator does.
//!
//! Ranges are never split. What splitting would chiefly buy comes another way: a bundle may keep a
//! caller-saved register across a call, by being stored before it and loaded after it.

mod assign;
mod coalesce;
mod frequency;
mod ranges;

use phasebook_core::machine::asm::copy;
use phasebook_core::machine::{Blocks, Function, Inst, Program, Stage};

use crate::regalloc::rewrite;
use assign::Assignment;
use coalesce::Bundles;

pub fn allocate(program: &Program) -> Program {
    program.rewrite(Stage::Allocated, |function| allocate_function(program, function))
}

fn allocate_function(program: &Program, function: &Function) -> Vec<Inst> {
    let blocks = Blocks::new(&function.code);
    let frequencies = frequency::estimate(&function.code, &blocks);
    let calls = frequency::Calls::new(&function.code, &frequencies);
    let ranges = ranges::find(program, function, &blocks);
    let bundles = coalesce::coalesce(&function.code, &frequencies, &calls, &ranges);
    let assignment = assign::assign(&function.code, &frequencies, &calls, &bundles);
    rewrite_function(&function.code, &bundles, &assignment)
}

/// Moves each register to its home, and adds the stores and loads that carry values over calls.
fn rewrite_function(selected: &[Inst], bundles: &Bundles, assignment: &Assignment) -> Vec<Inst> {
    let mut code = Vec::with_capacity(selected.len());
    let mut saves = assignment.saves.as_slice();
    for (index, &inst) in selected.iter().enumerate() {
        let count = saves.iter().take_while(|save| save.call == index).count();
        let here = saves.split_off(..count).expect("they were counted");
        code.extend(here.iter().filter(|save| save.stores).map(|save| copy(save.slot, save.reg)));
        rewrite(inst, |reg| assignment.homes[bundles.leader(reg)], &mut code);
        code.extend(here.iter().map(|save| copy(save.reg, save.slot)));

        if !assignment.saves.is_empty() && !bundles.is_inner_copy(&inst) {
            for &written in inst.effects().writes.virtuals() {
                let bundle = bundles.leader(written);
                let mirror = assignment.mirrors[bundle];
                code.extend(mirror.map(|slot| copy(slot, assignment.homes[bundle])));
            }
        }
    }
    code
}
