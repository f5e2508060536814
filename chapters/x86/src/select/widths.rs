//! Finds how many bits each integer needs. One that is never negative is cheaper to divide, and a
//! narrow one is cheaper still.
//!
//! The analysis is optimistic, so that it sees through loops: every width starts at 0, and grows
//! until all the rules hold. A width grows at most 64 times, so the cost is linear.

use std::collections::VecDeque;

use phasebook_core::middle::ssa::{Block, Exit, Function, Operand, Operation, Var};
use phasebook_core::prim::{BinaryOp, Division, Scalar, UnaryOp};
use phasebook_core::support::Table;
use phasebook_core::support::flow::Lists;

use super::{constant, integer};

/// The width of what may be negative. Any other width `w` means a value from 0 to below 2^`w`.
pub const SIGNED: u32 = 64;
const POSITIVE: u32 = 63;

/// A parameter that has grown this often is probably counting, so it skips to [`POSITIVE`].
const MAX_SMALL_STEPS: u8 = 3;

type Definitions<'a> = Table<Var, Option<&'a Operation>>;

/// How one width follows from those of two operands.
#[derive(Clone, Copy)]
struct Rule {
    width: fn(u32, u32) -> u32,
    operands: [Operand; 2],
}

pub fn widths(function: &Function, definitions: &Definitions) -> Table<Var, u32> {
    let rules = rules(function, definitions);
    let mentions = rules.iter().enumerate().flat_map(|(index, (_, rule))| {
        rule.operands.into_iter().filter_map(move |operand| Some((operand.var()?, index)))
    });
    let users = Lists::new(function.vars.len(), mentions);

    let (mut widths, mut steps) = (function.vars.map(|_| 0), function.vars.map(|_| 0));
    let mut worklist = VecDeque::from_iter(0..rules.len());
    while let Some(index) = worklist.pop_front() {
        let (var, rule) = rules[index];
        let [left, right] = rule.operands.map(|operand| width_of(operand, &widths));
        let width = (rule.width)(left, right).min(SIGNED);
        if width > widths[var] {
            steps[var] += 1;
            let is_counting = definitions[var].is_none() && steps[var] > MAX_SMALL_STEPS;
            widths[var] = if is_counting { width.max(POSITIVE) } else { width };
            worklist.extend(users.of(var));
        }
    }
    widths
}

pub fn width_of(operand: Operand, widths: &Table<Var, u32>) -> u32 {
    match operand {
        Operand::Var(var) => widths[var],
        Operand::Const(value) => u64::BITS - value.bits().leading_zeros(),
    }
}

/// A rule for each instruction and each argument, after the integer that it defines.
fn rules(function: &Function, definitions: &Definitions) -> Vec<(Var, Rule)> {
    let mut rules = Vec::with_capacity(function.vars.len());
    rules.extend(function.params().iter().map(|&param| (param, Rule::ANYTHING)));
    for block in function.blocks.values() {
        rules.extend(block.instructions.iter().map(|(var, it)| (*var, Rule::of_operation(it))));
        for (edge, is_taken) in block.exit.edges().zip([true, false]) {
            let guard = guard(block, is_taken, definitions);
            let rule = |(param, arg)| (param, Rule::of_argument(arg, guard, definitions));
            rules.extend(function.arguments_of(edge).map(rule));
        }
    }
    rules.retain(|&(var, _)| function.vars[var] == Scalar::Int);
    rules
}

/// A comparison that is known to hold on an edge.
type Guard = (BinaryOp, Operand, Operand);

fn guard(block: &Block, is_taken: bool, definitions: &Definitions) -> Option<Guard> {
    let Exit::Branch { condition, .. } = block.exit else { return None };
    let &Operation::Binary(op, left, right) = definitions[condition.var()?]? else { return None };
    Some((if is_taken { op } else { op.negated()? }, left, right))
}

impl Rule {
    const ANYTHING: Rule = Rule::same_as(constant(-1));

    const fn same_as(operand: Operand) -> Rule {
        Rule { width: u32::max, operands: [operand, constant(0)] }
    }

    /// A sum or product that may wrap comes out as [`SIGNED`] or more.
    fn of_operation(operation: &Operation) -> Rule {
        let rule = |left, right, width| Rule { width, operands: [left, right] };
        match *operation {
            Operation::Unary(UnaryOp::Not | UnaryOp::FloatToBool, _) => Rule::same_as(constant(1)),
            Operation::Binary(op, ..) if op.is_comparison() => Rule::same_as(constant(1)),
            Operation::Binary(BinaryOp::IntAdd, a, b) => rule(a, b, |a, b| a.max(b) + 1),
            Operation::Binary(BinaryOp::IntMul, a, b) => rule(a, b, |a, b| a + b),
            Operation::Divide(Division::Remainder, a, b, _) => {
                rule(a, b, |a, b| if a == SIGNED { SIGNED } else { a.min(b) })
            }
            Operation::Divide(Division::Quotient, a, b, _)
                if integer(b).is_some_and(i64::is_positive) =>
            {
                Rule::same_as(a)
            }
            _ => Rule::ANYTHING,
        }
    }

    fn of_argument(arg: Operand, guard: Option<Guard>, definitions: &Definitions) -> Rule {
        let definition = arg.var().and_then(|var| definitions[var]);
        // The argument is not negative unless this is.
        let floor = match guard {
            Some((BinaryOp::IntGt | BinaryOp::IntGe, tested, bound)) if tested == arg => bound,
            // What is less than something cannot wrap when 1 is added.
            Some((BinaryOp::IntLt, counter, _))
                if definition
                    == Some(&Operation::Binary(BinaryOp::IntAdd, counter, constant(1))) =>
            {
                counter
            }
            _ => return Rule::same_as(arg),
        };
        Rule { width: |arg, floor| arg.min(floor.max(POSITIVE)), operands: [arg, floor] }
    }
}
