//! Inlining.
//!
//! A call splits its block in two. The first half jumps to a copy of the callee, whose parameters
//! are already those of a block. Each `return` in the copy jumps to the second half, which takes
//! the call's variable as its parameter.
//!
//! Weighing a function takes at most `max_weight` steps, and the rest is linear in the result.

use phasebook_core::middle::InlineCalls;
use phasebook_core::middle::ssa::{Block, Exit, Function, Label, Operation, Program, Var};
use phasebook_core::prim::FunctionId;
use phasebook_core::support::Table;

pub struct Inline;

impl InlineCalls for Inline {
    fn inline_calls(&self, mut program: Program, max_weight: usize) -> Program {
        let light = light_functions(&program, max_weight);
        for caller in program.functions.values_mut() {
            // The copies are added at the end, so the calls in them get their turn.
            let mut label = Label(0);
            while label < caller.blocks.next_id() {
                inline_in_block(caller, label, |callee| light[callee].as_ref());
                label.0 += 1;
            }
        }
        program
    }
}

/// A copy of each function that is light.
fn light_functions(program: &Program, max_weight: usize) -> Table<FunctionId, Option<Function>> {
    let sizes = program.functions.map(Function::size);
    // Weighing stops at the limit, so a recursion needs no detecting.
    let is_light = |id| {
        let (mut weight, mut unweighed) = (0, vec![id]);
        while let Some(id) = unweighed.pop() {
            weight += sizes[id];
            if weight > max_weight {
                return false;
            }
            unweighed.extend(program.functions[id].callees());
        }
        true
    };
    program.functions.iter().map(|(id, function)| is_light(id).then(|| function.clone())).collect()
}

/// Inlines those calls in one block for which `choose` gives a body.
pub fn inline_in_block<'a>(
    caller: &mut Function,
    mut label: Label,
    mut choose: impl FnMut(FunctionId) -> Option<&'a Function>,
) {
    let block = &mut caller.blocks[label];
    if !block.instructions.iter().any(|(_, operation)| matches!(operation, Operation::Call(..))) {
        return;
    }
    for (var, operation) in std::mem::take(&mut block.instructions) {
        if let Operation::Call(id, args) = &operation
            && let Some(callee) = choose(*id)
        {
            let rest = caller.blocks.push(Block::new(vec![var]));
            let jump = Exit::jump(copy_body(callee, caller, rest), args.clone());
            caller.blocks[rest].exit = std::mem::replace(&mut caller.blocks[label].exit, jump);
            label = rest;
        } else {
            caller.blocks[label].instructions.push((var, operation));
        }
    }
}

/// Adds the callee's blocks to the caller under new names, and returns the first.
fn copy_body(callee: &Function, caller: &mut Function, return_to: Label) -> Label {
    let renamed: Table<Var, Var> = callee.vars.map(|&scalar| caller.vars.push(scalar));
    let first = caller.blocks.next_id();
    for mut block in callee.blocks.values().cloned() {
        block.definitions_mut().for_each(|var| *var = renamed[*var]);
        block.replace_uses(|var| renamed[var].into());
        block.exit.edges_mut().for_each(|edge| edge.target.0 += first.0);
        if let Exit::Return(value) = block.exit {
            block.exit = Exit::jump(return_to, vec![value]);
        }
        caller.blocks.push(block);
    }
    first
}
