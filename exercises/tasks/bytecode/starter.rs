//! Bytecode: from nested blocks to a flat list of instructions for a register machine.
//!
//! An `if` and a `while` become jumps. You need only the first nine kinds of `Instruction`, and
//! may use as many registers as there are values. `CompileToBytecode` has the exact rules.
//! `println!("{program}")` shows what you were given, and disassembles what you have made.

use phasebook_core::anf;
use phasebook_core::middle::CompileToBytecode;
use phasebook_core::middle::bytecode::*;
use phasebook_core::support::Table;

pub struct Bytecode;

impl CompileToBytecode for Bytecode {
    #[allow(unused_variables)]
    fn compile_to_bytecode(&self, program: &anf::Program) -> Program {
        // Translate each function with `program.functions.map(...)`, starting from `outline`.
        // `registers.push(scalar)` adds a register, and `code.push(instruction)` gives an address.
        todo!()
    }
}

/// A function with the right signature, a register for each parameter, and no code.
pub fn outline(source: &anf::Function) -> Function {
    Function {
        name: source.name.clone(),
        is_entry: source.is_entry,
        arity: source.params.len(),
        result: source.result,
        registers: source.param_types().collect(),
        code: Table::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_arms_write_the_result() {
        let program: anf::Program = "
            pub fn @top.level() -> int {
              let t0: int = ilt 1, 2
              let t1: int = if t0 { yield 10 } else { yield 20 }
              yield t1
            }"
        .parse()
        .unwrap();
        let result = Bytecode.compile_to_bytecode(&program);
        assert_eq!(result.verify(), Ok(()), "{result}");
        assert_eq!(result.verify_initialised(), Ok(()), "{result}");
    }
}
