//! Finds the integers that are never negative, which are cheaper to divide.
//!
//! The analysis is optimistic, so that it sees through loops: a variable is taken to be safe until
//! something that may be negative is found to flow into it.

use phasebook_core::middle::ssa::{Exit, Function, Operand, Operation, Var};
use phasebook_core::prim::{BinaryOp, Division, UnaryOp};
use phasebook_core::support::Table;
use phasebook_core::support::flow::Lists;

use super::{constant, integer};

/// A comparison that is known to hold on an edge.
type Guard = (BinaryOp, Operand, Operand);

/// Stands for a value of which nothing is known.
const ANY: Operand = constant(-1);

pub fn may_be_negative(
    function: &Function,
    definitions: &Table<Var, Option<&Operation>>,
) -> Table<Var, bool> {
    // Each pair is a variable, and an operand that must be negative for it to be.
    let mut causes = Vec::from_iter(function.params().iter().map(|&param| (param, ANY)));
    causes.extend(
        function.instructions().filter_map(|(var, operation)| Some((*var, cause(operation)?))),
    );
    for block in function.blocks.values() {
        let tested = match block.exit {
            Exit::Branch { condition: Operand::Var(var), .. } => definitions[var],
            _ => None,
        };
        for (edge, is_taken) in block.exit.edges().zip([true, false]) {
            let guard = match tested {
                Some(&Operation::Binary(op, left, right)) => {
                    if is_taken { Some(op) } else { op.negated() }.map(|op| (op, left, right))
                }
                _ => None,
            };
            for (&param, &arg) in function.blocks[edge.target].params.iter().zip(&edge.args) {
                let definition = arg.var().and_then(|var| definitions[var]);
                causes.push((param, cause_on_edge(arg, definition, guard)));
            }
        }
    }

    let flows = causes.iter().filter_map(|&(var, cause)| Some((cause.var()?, var)));
    let flows = Lists::new(function.vars.len(), flows);
    let negatives =
        causes.iter().filter(|&&(_, cause)| integer(cause).is_some_and(i64::is_negative));
    let mut worklist = Vec::from_iter(negatives.map(|&(var, _)| var));
    let mut found = function.vars.map(|_| false);
    while let Some(var) = worklist.pop() {
        if !std::mem::replace(&mut found[var], true) {
            worklist.extend(flows.of(var));
        }
    }
    found
}

/// Sums and products may wrap, so they prove nothing.
fn cause(operation: &Operation) -> Option<Operand> {
    match *operation {
        Operation::Unary(UnaryOp::Not | UnaryOp::FloatToBool, _) => None,
        Operation::Binary(op, ..) if op.is_comparison() => None,
        Operation::Divide(Division::Remainder, dividend, ..) => Some(dividend),
        Operation::Divide(_, dividend, divisor, _)
            if integer(divisor).is_some_and(i64::is_positive) =>
        {
            Some(dividend)
        }
        _ => Some(ANY),
    }
}

fn cause_on_edge(arg: Operand, definition: Option<&Operation>, guard: Option<Guard>) -> Operand {
    match guard {
        Some((BinaryOp::IntGt | BinaryOp::IntGe, tested, bound)) if tested == arg => bound,
        // What is less than something cannot wrap when 1 is added.
        Some((BinaryOp::IntLt, counter, _))
            if definition == Some(&Operation::Binary(BinaryOp::IntAdd, counter, constant(1))) =>
        {
            counter
        }
        _ => arg,
    }
}
