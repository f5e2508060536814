//! Common subexpressions again, now with calls of functions that print nothing.
//!
//! Such a function may still fail or never return. But the language has no global state, so if a
//! call has returned once, the same call would return the same value.

use phasebook_core::middle::ssa::{Function, Operation, Program};
use phasebook_core::prim::FunctionId;
use phasebook_core::support::Table;
use phasebook_core::support::flow::Lists;

use crate::cse::{canonical, eliminate_by_key};

pub fn reuse_repeated_calls(mut program: Program) -> Program {
    let prints = printing_functions(&program);
    for function in program.functions.values_mut() {
        let mut silent: Vec<_> = function.callees().filter(|&callee| !prints[callee]).collect();
        silent.sort_unstable();
        if silent.windows(2).any(|pair| pair[0] == pair[1]) {
            eliminate_by_key(function, |operation| match *operation {
                Operation::Call(callee, _) if !prints[callee] => Some(operation.clone()),
                _ => canonical(operation),
            });
        }
    }
    program
}

/// The functions that print or assert, and all that can reach one.
fn printing_functions(program: &Program) -> Table<FunctionId, bool> {
    let prints_itself = |function: &Function| {
        let mut operations = function.instructions().map(|(_, operation)| operation);
        operations.any(|it| matches!(it, Operation::Routine(routine, _) if !routine.is_pure()))
    };
    let mut calls = Vec::new();
    for (caller, function) in program.functions.iter() {
        calls.extend(function.callees().map(|callee| (callee, caller)));
    }
    let callers = Lists::new(program.functions.len(), calls.iter().copied());

    let mut prints = program.functions.map(prints_itself);
    let mut worklist: Vec<FunctionId> = prints.ids().filter(|&id| prints[id]).collect();
    while let Some(callee) = worklist.pop() {
        for &caller in callers.of(callee) {
            if !std::mem::replace(&mut prints[caller], true) {
                worklist.push(caller);
            }
        }
    }
    prints
}
