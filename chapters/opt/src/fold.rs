//! Sparse conditional constant propagation (Wegman and Zadeck, 1991).
//!
//! The analysis runs the function on what it knows. It starts by believing that no block is
//! reached, and believes a variable constant until it sees a second value. A variable changes its
//! mind at most once, and only its users are then looked at again, so the cost is linear.

use std::collections::VecDeque;

use phasebook_core::middle::FoldConstants;
use phasebook_core::middle::ssa::{
    ENTRY, Edge, Exit, Function, Label, Operand, Operation, Program, Var,
};
use phasebook_core::prim::{Routine, Value};
use phasebook_core::support::Table;

pub struct Fold;

impl FoldConstants for Fold {
    fn fold_constants(&self, mut program: Program) -> Program {
        program.functions.values_mut().for_each(fold_function);
        program
    }
}

pub fn fold_function(function: &mut Function) {
    let facts = analyse(function);
    function.replace_uses(|var| facts[var].constant().map_or(var.into(), Operand::Const));
    function.retain_params(|param| facts[param].constant().is_none());
    for block in function.blocks.values_mut() {
        block.instructions.retain(|&(var, _)| facts[var].constant().is_none());
        if let Exit::Branch { condition: Operand::Const(value), then, otherwise } = &block.exit {
            let taken = if value.int() != 0 { then } else { otherwise };
            block.exit = Exit::Jump(taken.clone());
        }
    }
}

/// What is known of a variable. It only ever moves down this list.
#[derive(Clone, Copy, PartialEq)]
enum Fact {
    Unreached,
    Constant(Value),
    Varying,
}

impl Fact {
    fn meet(self, other: Fact) -> Fact {
        if self == Fact::Unreached || self == other { other } else { Fact::Varying }
    }

    fn constant(self) -> Option<Value> {
        match self {
            Fact::Constant(value) => Some(value),
            _ => None,
        }
    }
}

/// A piece of a function that the analysis can run.
#[derive(Clone, Copy)]
enum Site<'a> {
    Instruction(Var, &'a Operation),
    Argument(Var, Operand),
    Exit(&'a Exit),
}

struct Analysis<'a> {
    function: &'a Function,
    facts: Table<Var, Fact>,
    reached: Table<Label, bool>,
    /// First in, first out, so that a definition is run before its uses.
    worklist: VecDeque<Site<'a>>,
    /// The sites that have relied on a variable being constant.
    believers: Table<Var, Vec<Site<'a>>>,
}

fn analyse(function: &Function) -> Table<Var, Fact> {
    let mut analysis = Analysis {
        function,
        facts: function.vars.map(|_| Fact::Unreached),
        reached: function.blocks.map(|_| false),
        worklist: VecDeque::with_capacity(64),
        believers: function.vars.map(|_| Vec::new()),
    };
    for &param in function.params() {
        analysis.learn(param, None);
    }
    analysis.reach(ENTRY);
    while let Some(site) = analysis.worklist.pop_front() {
        analysis.run(site);
    }
    analysis.facts
}

impl<'a> Analysis<'a> {
    fn run(&mut self, site: Site<'a>) {
        match site {
            Site::Instruction(var, operation) => {
                let value = evaluate(operation, |operand| self.consult(operand, site));
                self.learn(var, value);
            }
            Site::Argument(param, arg) => {
                let value = self.consult(arg, site);
                self.learn(param, value);
            }
            Site::Exit(exit @ Exit::Branch { condition, then, otherwise }) => {
                match self.consult(*condition, site) {
                    Some(Value::Int(0)) => self.follow(otherwise),
                    Some(_) => self.follow(then),
                    None => exit.edges().for_each(|edge| self.follow(edge)),
                }
            }
            Site::Exit(exit) => exit.edges().for_each(|edge| self.follow(edge)),
        }
    }

    fn follow(&mut self, edge: &Edge) {
        let arguments = self.function.arguments_of(edge);
        self.worklist.extend(arguments.map(|(param, arg)| Site::Argument(param, arg)));
        self.reach(edge.target);
    }

    fn reach(&mut self, label: Label) {
        if !std::mem::replace(&mut self.reached[label], true) {
            let block = &self.function.blocks[label];
            for (var, operation) in &block.instructions {
                self.worklist.push_back(Site::Instruction(*var, operation));
            }
            self.worklist.push_back(Site::Exit(&block.exit));
        }
    }

    /// The operand's value, if it seems constant. `site` runs again should that prove wrong.
    fn consult(&mut self, operand: Operand, site: Site<'a>) -> Option<Value> {
        let Operand::Var(var) = operand else { return operand.constant() };
        let value = self.facts[var].constant()?;
        self.believers[var].push(site);
        Some(value)
    }

    /// Records that `var` can have this value, or with `None`, any value.
    fn learn(&mut self, var: Var, value: Option<Value>) {
        self.facts[var] = self.facts[var].meet(value.map_or(Fact::Varying, Fact::Constant));
        if self.facts[var] == Fact::Varying {
            self.worklist.extend(self.believers[var].drain(..));
        }
    }
}

/// The operation's result, if its operands are known and it has no other effect.
fn evaluate(
    operation: &Operation,
    mut known: impl FnMut(Operand) -> Option<Value>,
) -> Option<Value> {
    match *operation {
        Operation::Copy(source) => known(source),
        Operation::Unary(op, operand) => Some(op.apply(known(operand)?)),
        Operation::Binary(op, left, right) => Some(op.apply(known(left)?, known(right)?)),
        Operation::Divide(op, left, right, _) => {
            op.apply(known(left)?.int(), known(right)?.int()).map(Value::Int)
        }
        Operation::Routine(Routine::Math(function), ref args) => {
            // A function of one argument ignores `y`.
            let (x, y) = (known(args[0])?, known(args[args.len() - 1])?);
            Some(Value::Float(function.apply(x.float(), y.float())))
        }
        Operation::Routine(..) | Operation::Call(..) => None,
    }
}
