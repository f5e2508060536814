//! Cutting a program down to the functions that some of them can reach.

use phasebook_core::front::typed::{Expr, Program};
use phasebook_core::prim::FunctionId;
use phasebook_core::support::{BitSet, Table};

pub fn reachable(
    program: &Program,
    roots: impl IntoIterator<Item = FunctionId>,
) -> BitSet<FunctionId> {
    let mut reached = BitSet::new(program.functions.len());
    let mut pending: Vec<_> = roots.into_iter().collect();
    while let Some(id) = pending.pop() {
        if reached.insert(id) {
            pending.extend(program.functions[id].nodes.values().filter_map(|node| match node {
                Expr::Call(callee, _) => Some(*callee),
                _ => None,
            }));
        }
    }
    reached
}

/// Keeps the functions in `kept`, which call no others, and numbers them afresh.
pub fn restrict(program: Program, kept: &BitSet<FunctionId>) -> Program {
    let mut new_ids = program.functions.map(|_| FunctionId(0));
    let mut functions = Table::new();
    for (id, function) in program.functions.ids().zip(program.functions.into_values()) {
        if kept.contains(id) {
            new_ids[id] = functions.push(function);
        }
    }
    for node in functions.values_mut().flat_map(|function| function.nodes.values_mut()) {
        if let Expr::Call(callee, _) = node {
            *callee = new_ids[*callee];
        }
    }
    Program { functions, variants: program.variants }
}
