//! Dead-code removal, by marking and sweeping.
//!
//! Marking what is needed, rather than removing what is unused, also finds variables that only
//! keep each other alive, such as a counter that a loop updates and nobody reads. Branches are
//! always needed: a loop that computes nothing may still never end.

use phasebook_core::middle::ssa::{Function, Operand, Operation, Var};
use phasebook_core::support::Table;
use phasebook_core::support::flow::Lists;

pub fn remove_dead_code(function: &mut Function) {
    let needed = needed_variables(function);
    function.retain_params(|param| needed[param]);
    for block in function.blocks.values_mut() {
        block.instructions.retain(|&(var, _)| needed[var]);
    }
}

fn needed_variables(function: &Function) -> Table<Var, bool> {
    let arguments = Lists::new(function.vars.len(), function.arguments());
    let mut operations: Table<Var, Option<&Operation>> = function.vars.map(|_| None);
    let exits = function.blocks.values().filter_map(|block| block.exit.own_operand()?.var());
    let mut worklist: Vec<Var> = exits.collect();
    for (var, operation) in function.instructions() {
        operations[*var] = Some(operation);
        if !operation.is_pure() {
            worklist.push(*var);
        }
    }
    let mut needed = function.vars.map(|_| false);
    while let Some(var) = worklist.pop() {
        if !std::mem::replace(&mut needed[var], true) {
            match operations[var] {
                Some(operation) => worklist.extend(operation.operands().filter_map(Operand::var)),
                None => worklist.extend(arguments.of(var).iter().filter_map(|arg| arg.var())),
            }
        }
    }
    needed
}
