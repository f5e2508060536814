//! Goes round all the blocks until nothing changes, leaves copies and parameters in place, and
//! also knows that an integer times 0 is 0.

use std::collections::{HashMap, HashSet};

use phasebook_core::middle::FoldConstants;
use phasebook_core::middle::ssa::*;
use phasebook_core::prim::{BinaryOp, Routine, Value};

pub struct Fold;

/// A missing variable has not been reached, and `None` varies.
type Facts = HashMap<Var, Option<Value>>;

impl FoldConstants for Fold {
    fn fold_constants(&self, mut program: Program) -> Program {
        for function in program.functions.values_mut() {
            let facts = analyse(function);
            for block in function.blocks.values_mut() {
                for (var, operation) in &mut block.instructions {
                    if let Some(value) = known(&facts, (*var).into()) {
                        *operation = Operation::Copy(value.into());
                    }
                }
                if let [only] = open_edges(&facts, &block.exit)[..] {
                    block.exit = Exit::Jump(only.clone());
                }
            }
            function.remove_unreachable_blocks();
        }
        program
    }
}

fn analyse(function: &Function) -> Facts {
    let mut facts: Facts = function.params().iter().map(|&param| (param, None)).collect();
    let mut reached = HashSet::from([ENTRY]);
    loop {
        let before = (facts.clone(), reached.len());
        for (label, block) in function.blocks.iter() {
            if !reached.contains(&label) {
                continue;
            }
            for (var, operation) in &block.instructions {
                let value = compute(&facts, operation);
                merge(&mut facts, *var, value);
            }
            for edge in open_edges(&facts, &block.exit) {
                reached.insert(edge.target);
                for (param, arg) in function.arguments_of(edge) {
                    let value = known(&facts, arg);
                    merge(&mut facts, param, value);
                }
            }
        }
        if facts == before.0 && reached.len() == before.1 {
            return facts;
        }
    }
}

fn merge(facts: &mut Facts, var: Var, value: Option<Value>) {
    let fact = facts.entry(var).or_insert(value);
    *fact = fact.filter(|&old| Some(old) == value);
}

fn known(facts: &Facts, operand: Operand) -> Option<Value> {
    operand.constant().or_else(|| *facts.get(&operand.var()?)?)
}

fn open_edges<'a>(facts: &Facts, exit: &'a Exit) -> Vec<&'a Edge> {
    match (exit, exit.own_operand().and_then(|condition| known(facts, condition))) {
        (Exit::Branch { otherwise, .. }, Some(Value::Int(0))) => vec![otherwise],
        (Exit::Branch { then, .. }, Some(_)) => vec![then],
        _ => exit.edges().collect(),
    }
}

fn compute(facts: &Facts, operation: &Operation) -> Option<Value> {
    let values: Vec<_> = operation.operands().map(|operand| known(facts, operand)).collect();
    let zero = Some(Value::Int(0));
    match (operation, &values[..]) {
        (Operation::Binary(BinaryOp::IntMul, ..), _) if values.contains(&zero) => zero,
        (Operation::Copy(_), &[a]) => a,
        (Operation::Unary(op, _), &[a]) => Some(op.apply(a?)),
        (Operation::Binary(op, ..), &[a, b]) => Some(op.apply(a?, b?)),
        (Operation::Divide(op, ..), &[a, b]) => op.apply(a?.int(), b?.int()).map(Value::Int),
        (Operation::Routine(Routine::Math(math), _), &[x @ y] | &[x, y]) => {
            Some(Value::Float(math.apply(x?.float(), y?.float())))
        }
        _ => None,
    }
}
