//! Copy propagation by dominators, in the graph along which values flow.
//!
//! An edge leads from each variable to its copies, and to the parameters that it is passed to. A
//! root leads to every variable that gets a value in some other way. If `x` dominates `y` in that
//! graph, every value of `y` has come through `x`, so `y` is another name for it. This needs no
//! rounds, and also removes groups of parameters that only pass one value among themselves.

use phasebook_core::middle::PropagateCopies;
use phasebook_core::middle::ssa::*;
use phasebook_core::support::Table;
use phasebook_core::support::flow::{Cfg, Dominators, Graph};

pub struct CopyProp;

impl PropagateCopies for CopyProp {
    fn propagate_copies(&self, mut program: Program) -> Program {
        for function in program.functions.values_mut() {
            let original = originals(function);
            function.replace_uses(|var| original[var].into());
            function.retain_params(|param| original[param] == param);
            for block in function.blocks.values_mut() {
                block.instructions.retain(|&(var, _)| original[var] == var);
            }
        }
        program
    }
}

/// For each variable, its highest dominator below the root.
fn originals(function: &Function) -> Table<Var, Var> {
    let dominators = Dominators::new(&Cfg::new(&Flow::new(function)));
    let mut original: Table<Var, Var> = function.vars.ids().collect();
    for &id in dominators.preorder() {
        if let Some(parent) = dominators.parent(id).filter(|&parent| parent != ROOT) {
            original[variable(id)] = original[variable(parent)];
        }
    }
    original
}

/// Where each node's value goes. A graph starts at node 0, so the variables move up by one.
struct Flow(Table<Var, Vec<Var>>);

const ROOT: Var = Var(0);

fn node(var: Var) -> Var {
    Var(var.0 + 1)
}

fn variable(node: Var) -> Var {
    Var(node.0 - 1)
}

impl Flow {
    fn new(function: &Function) -> Flow {
        let params = function.params().iter().map(|&param| (param, None));
        let arguments = function.arguments().map(|(param, arg)| (param, arg.var()));
        let results = function.instructions().map(|(var, operation)| match operation {
            Operation::Copy(source) => (*var, source.var()),
            _ => (*var, None),
        });
        let mut edges = Table::filled(function.vars.len() + 1, Vec::new());
        for (to, from) in params.chain(arguments).chain(results) {
            edges[from.map_or(ROOT, node)].push(node(to));
        }
        Flow(edges)
    }
}

impl Graph for Flow {
    type Node = Var;

    fn node_count(&self) -> usize {
        self.0.len()
    }

    fn successors(&self, node: Var) -> impl Iterator<Item = Var> {
        self.0[node].iter().copied()
    }
}
