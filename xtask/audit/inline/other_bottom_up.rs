//! Inlines into a light function before copying it, and passes arguments and results by copies.

use std::collections::HashMap;

use phasebook_core::middle::InlineCalls;
use phasebook_core::middle::ssa::*;
use phasebook_core::prim::FunctionId;

pub struct Inline;

impl InlineCalls for Inline {
    fn inline_calls(&self, program: Program, max_weight: usize) -> Program {
        let mut light: HashMap<FunctionId, (usize, Function)> = HashMap::new();
        for _ in program.functions.ids() {
            for (id, function) in program.functions.iter() {
                let callees = function.callees().map(|callee| Some(light.get(&callee)?.0));
                let weight = callees.sum::<Option<usize>>().map(|sum| sum + function.size());
                if let Some(weight) = weight.filter(|&weight| weight <= max_weight) {
                    light.insert(id, (weight, expand(function.clone(), &light)));
                }
            }
        }
        Program { functions: program.functions.map(|function| expand(function.clone(), &light)) }
    }
}

fn expand(mut caller: Function, light: &HashMap<FunctionId, (usize, Function)>) -> Function {
    for label in caller.blocks.ids() {
        for index in (0..caller.blocks[label].instructions.len()).rev() {
            if let (_, Operation::Call(id, _)) = &caller.blocks[label].instructions[index]
                && let Some((_, callee)) = light.get(id)
            {
                splice(&mut caller, label, index, callee);
            }
        }
    }
    caller
}

fn splice(caller: &mut Function, label: Label, index: usize, callee: &Function) {
    let offset = caller.vars.next_id().0;
    callee.vars.values().for_each(|&scalar| _ = caller.vars.push(scalar));
    let returned = caller.vars.push(callee.result);
    let start = caller.blocks.next_id();
    let after = Label(start.0 + callee.blocks.next_id().0);

    let mut instructions = caller.blocks[label].instructions.split_off(index);
    let call = std::mem::replace(&mut instructions[0].1, Operation::Copy(returned.into()));
    let exit = std::mem::replace(&mut caller.blocks[label].exit, Exit::jump(start, Vec::new()));
    for mut block in callee.blocks.values().cloned() {
        block.definitions_mut().for_each(|var| var.0 += offset);
        block.replace_uses(|var| Var(var.0 + offset).into());
        block.exit.edges_mut().for_each(|edge| edge.target.0 += start.0);
        if let Exit::Return(value) = block.exit {
            block.exit = Exit::jump(after, vec![value]);
        }
        caller.blocks.push(block);
    }
    let params = std::mem::take(&mut caller.blocks[start].params);
    let copies = params.into_iter().zip(call.operands().map(Operation::Copy));
    caller.blocks[label].instructions.extend(copies);
    caller.blocks.push(Block { params: vec![returned], instructions, exit });
}
