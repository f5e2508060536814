//! Loop-invariant code motion, a loop at a time from the outside in, into new preheaders.
//!
//! One sweep over a loop collects the variables that *vary*: its parameters, and the results of
//! what is impure or uses one of them. Every other instruction is taken out. Outer loops go first,
//! so nothing moves twice. What was taken goes in a new block, put on the edges into the loop.

use std::collections::HashSet;

use phasebook_core::middle::HoistInvariants;
use phasebook_core::middle::ssa::*;
use phasebook_core::support::flow::{Cfg, Dominators, Loops};

pub struct Licm;

impl HoistInvariants for Licm {
    fn hoist_invariants(&self, mut program: Program) -> Program {
        program.functions.values_mut().for_each(hoist);
        program
    }
}

fn hoist(function: &mut Function) {
    let cfg = Cfg::new(&*function);
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    for id in loops.ids().rev() {
        let invariants = take_invariants(function, loops.nodes(id));
        if invariants.is_empty() {
            continue;
        }
        let header = loops.header(id);
        let preheader = add_preheader(function, header, invariants);
        for &from in cfg.predecessors(header).iter().filter(|&&from| !loops.contains(id, from)) {
            for edge in function.blocks[from].exit.edges_mut().filter(|edge| edge.target == header)
            {
                edge.target = preheader;
            }
        }
    }
}

/// Takes the invariant instructions out of a loop, whose blocks have definitions before uses.
fn take_invariants(function: &mut Function, labels: &[Label]) -> Vec<(Var, Operation)> {
    let mut varying: HashSet<Var> = HashSet::new();
    let mut invariants = Vec::new();
    for &label in labels {
        let block = &mut function.blocks[label];
        varying.extend(&block.params);
        for (var, operation) in std::mem::take(&mut block.instructions) {
            let varies =
                operation.operands().filter_map(Operand::var).any(|v| varying.contains(&v));
            if varies || !operation.is_pure() {
                varying.insert(var);
                block.instructions.push((var, operation));
            } else {
                invariants.push((var, operation));
            }
        }
    }
    invariants
}

/// Adds a block that runs `instructions`, and hands its arguments on to `header`.
fn add_preheader(
    function: &mut Function,
    header: Label,
    instructions: Vec<(Var, Operation)>,
) -> Label {
    let Function { vars, blocks, .. } = function;
    let params: Vec<Var> = blocks[header].params.iter().map(|&old| vars.push(vars[old])).collect();
    let exit = Exit::jump(header, params.iter().copied().map(Operand::Var).collect());
    blocks.push(Block { params, instructions, exit })
}
