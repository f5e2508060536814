//! Finds one copy, of a variable or of a constant, removes it, and starts again.

use phasebook_core::middle::PropagateCopies;
use phasebook_core::middle::ssa::*;

pub struct CopyProp;

impl PropagateCopies for CopyProp {
    fn propagate_copies(&self, mut program: Program) -> Program {
        for function in program.functions.values_mut() {
            while let Some((copy, source)) = find_copy(function) {
                function.replace_uses(|var| if var == copy { source } else { var.into() });
                function.retain_params(|param| param != copy);
                for block in function.blocks.values_mut() {
                    block.instructions.retain(|&(var, _)| var != copy);
                }
            }
        }
        program
    }
}

fn find_copy(function: &Function) -> Option<(Var, Operand)> {
    let plain = function.instructions().find_map(|(var, operation)| match operation {
        Operation::Copy(source) => Some((*var, *source)),
        _ => None,
    });
    plain.or_else(|| {
        function.arguments().find(|&(param, source)| {
            let mut args = function.arguments().filter(|&(to, _)| to == param);
            source != param.into() && args.all(|(_, arg)| arg == source || arg == param.into())
        })
    })
}
