//! Takes one loop at a time, gives it a new preheader, and repeats until nothing moves.

use phasebook_core::middle::HoistInvariants;
use phasebook_core::middle::ssa::*;
use phasebook_core::support::flow::{Cfg, Dominators, Loops};

pub struct Licm;

impl HoistInvariants for Licm {
    fn hoist_invariants(&self, mut program: Program) -> Program {
        for function in program.functions.values_mut() {
            while hoist_from_one_loop(function) {}
        }
        program
    }
}

fn hoist_from_one_loop(function: &mut Function) -> bool {
    let cfg = Cfg::new(function);
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    let homes = function.defining_blocks();
    for id in loops.ids().rev() {
        let is_outside = |var| !loops.contains(id, homes[var]);
        let is_invariant = |(_, operation): &mut (Var, Operation)| {
            operation.is_pure() && operation.operands().filter_map(Operand::var).all(is_outside)
        };
        let mut instructions = Vec::new();
        for &label in loops.nodes(id) {
            instructions.extend(function.blocks[label].instructions.extract_if(.., is_invariant));
        }
        if !instructions.is_empty() {
            let mut sources = cfg.predecessors(loops.header(id)).iter();
            let before = *sources.find(|&&from| !loops.contains(id, from)).unwrap();
            let exit = function.blocks[before].exit.clone();
            let preheader = function.blocks.push(Block { params: Vec::new(), instructions, exit });
            function.blocks[before].exit = Exit::jump(preheader, Vec::new());
            return true;
        }
    }
    false
}
