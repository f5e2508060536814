//! Common-subexpression elimination, by value numbering over the dominator tree.
//!
//! The textbook keeps a scoped table, and pops it on leaving a subtree. Here an entry remembers its
//! block instead: in preorder, one that does not dominate the current block never will again.
//! So each instruction costs one look-up in a hash table.

use phasebook_core::middle::EliminateCommonSubexpressions;
use phasebook_core::middle::ssa::{Function, Label, Operand, Operation, Program, Var};
use phasebook_core::prim::Position;
use phasebook_core::support::flow::{Cfg, Dominators};
use phasebook_core::support::{FxHashMap, Table};

pub struct Cse;

impl EliminateCommonSubexpressions for Cse {
    fn eliminate_common_subexpressions(&self, mut program: Program) -> Program {
        program.functions.values_mut().for_each(eliminate_in_function);
        program
    }
}

pub fn eliminate_in_function(function: &mut Function) {
    eliminate_by_key(function, canonical);
}

/// Two operations are equal if they have the same key. One without a key always runs.
pub fn eliminate_by_key(function: &mut Function, key: impl Fn(&Operation) -> Option<Operation>) {
    let dominators = Dominators::new(&Cfg::new(function));
    let mut available: FxHashMap<Operation, (Var, Label)> = FxHashMap::default();
    available.reserve(function.size());
    let mut replacements: Table<Var, Var> = function.vars.ids().collect();
    for &label in dominators.preorder() {
        let block = &mut function.blocks[label];
        block.instructions.retain_mut(|(var, operation)| {
            operation.replace_uses(|used| replacements[used].into());
            let Some(key) = key(operation) else { return true };
            let (earlier, home) = available.entry(key).or_insert((*var, label));
            if !dominators.dominates(*home, label) {
                (*earlier, *home) = (*var, label);
            }
            replacements[*var] = *earlier;
            earlier == var
        });
        block.exit.replace_uses(|used| replacements[used].into());
    }
}

/// The one spelling that all equal operations share.
pub fn canonical(operation: &Operation) -> Option<Operation> {
    const NOWHERE: Position = Position { line: 0, column: 0 };
    match *operation {
        Operation::Binary(op, left, right) if op.is_commutative() && rank(left) > rank(right) => {
            Some(Operation::Binary(op, right, left))
        }
        Operation::Divide(op, left, right, _) => Some(Operation::Divide(op, left, right, NOWHERE)),
        _ => operation.is_pure().then(|| operation.clone()),
    }
}

/// Any order will do, as long as it is always the same.
fn rank(operand: Operand) -> (bool, u64) {
    match operand {
        Operand::Var(var) => (false, var.0.into()),
        Operand::Const(value) => (true, value.bits()),
    }
}
