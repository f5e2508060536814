//! Recurses over the dominator tree with a list of what is available, and leaves copies.

use std::collections::HashMap;

use phasebook_core::middle::EliminateCommonSubexpressions;
use phasebook_core::middle::ssa::*;
use phasebook_core::support::flow::{Cfg, Dominators};

pub struct Cse;

impl EliminateCommonSubexpressions for Cse {
    fn eliminate_common_subexpressions(&self, mut program: Program) -> Program {
        for function in program.functions.values_mut() {
            let tree = Dominators::new(&Cfg::new(function));
            visit(function, &tree, ENTRY, Vec::new(), &mut HashMap::new());
        }
        program
    }
}

fn visit(
    function: &mut Function,
    tree: &Dominators<Label>,
    label: Label,
    mut available: Vec<(Var, Operation)>,
    same: &mut HashMap<Var, Var>,
) {
    for (var, operation) in &mut function.blocks[label].instructions {
        let mut meaning = operation.clone();
        meaning.replace_uses(|used| same.get(&used).copied().unwrap_or(used).into());
        match available.iter().find(|(_, earlier)| is_equal(earlier, &meaning)) {
            Some(&(earlier, _)) => {
                same.insert(*var, earlier);
                *operation = Operation::Copy(earlier.into());
            }
            None => available.push((*var, meaning)),
        }
    }
    for &child in tree.children(label) {
        visit(function, tree, child, available.clone(), same);
    }
}

fn is_equal(first: &Operation, second: &Operation) -> bool {
    match (first, second) {
        (Operation::Divide(op, a, b, _), Operation::Divide(other, c, d, _)) => {
            (op, a, b) == (other, c, d)
        }
        (Operation::Binary(op, a, b), _) if op.is_commutative() => {
            first == second || Operation::Binary(*op, *b, *a) == *second
        }
        _ => first == second && first.is_pure(),
    }
}
