//! Loop-invariant code motion.
//!
//! Blocks are visited in reverse postorder, so an instruction's operands have already moved as far
//! as they can. It then moves once, straight out of all the loops that it can leave, at the
//! cost of one test of its operands for each.

use phasebook_core::middle::HoistInvariants;
use phasebook_core::middle::ssa::{Function, Label, Operand, Operation, Program, Var};
use phasebook_core::support::Table;
use phasebook_core::support::flow::{Cfg, Dominators, LoopId, Loops};

pub struct Licm;

impl HoistInvariants for Licm {
    fn hoist_invariants(&self, mut program: Program) -> Program {
        program.functions.values_mut().for_each(hoist_in_function);
        program
    }
}

pub fn hoist_in_function(function: &mut Function) {
    if !function.may_loop() {
        return;
    }
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&cfg, &dominators);
    let mut homes = function.defining_blocks();
    for &label in cfg.reverse_postorder() {
        for (var, operation) in std::mem::take(&mut function.blocks[label].instructions) {
            let home = outermost_loop_to_leave(&operation, label, &loops, &homes)
                .and_then(|id| dominators.parent(loops.header(id)))
                .unwrap_or(label);
            function.blocks[home].instructions.push((var, operation));
            homes[var] = home;
        }
    }
}

fn outermost_loop_to_leave(
    operation: &Operation,
    label: Label,
    loops: &Loops<Label>,
    homes: &Table<Var, Label>,
) -> Option<LoopId> {
    // Outside the loop it runs even if the loop would not have run it, so it must be harmless.
    if !operation.is_pure() {
        return None;
    }
    let is_invariant = |&id: &LoopId| {
        operation.operands().filter_map(Operand::var).all(|var| !loops.contains(id, homes[var]))
    };
    loops.around(label).take_while(is_invariant).last()
}
