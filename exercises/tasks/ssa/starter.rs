//! SSA form: from nested blocks and assignable cells to a graph in which nothing is assigned twice.
//!
//! An `if` becomes a branch to two arms that meet again, and a `while` becomes a cycle. Cells
//! disappear: where paths with different values meet, the block takes a parameter. `BuildSsa` has
//! the exact rules. `println!("{program}")` shows what you were given, and what you have made.

use phasebook_core::anf::{self, Atom};
use phasebook_core::middle::BuildSsa;
use phasebook_core::middle::ssa::*;

pub struct Ssa;

impl BuildSsa for Ssa {
    #[allow(unused_variables)]
    fn build_ssa(&self, program: &anf::Program) -> Program {
        // Translate each function with `program.functions.map(...)`, starting from `outline`.
        // `blocks.push(Block::new(params))` adds a block, and `vars.push(scalar)` a variable.
        todo!()
    }
}

/// A function with the right signature and an empty entry block. Each temporary has the variable
/// with its own number.
pub fn outline(source: &anf::Function) -> Function {
    let params = source.params.iter().map(|param| Var(param.0)).collect();
    Function {
        name: source.name.clone(),
        is_entry: source.is_entry,
        result: source.result,
        vars: source.temps.values().copied().collect(),
        blocks: vec![Block::new(params)].into(),
    }
}

pub fn operand(atom: Atom) -> Operand {
    match atom {
        Atom::Temp(temp) => Operand::Var(Var(temp.0)),
        Atom::Const(value) => Operand::Const(value),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_that_one_arm_stores_to_gets_a_parameter() {
        let program: anf::Program = "
            pub fn @top.level() -> int {
              cell c0: int
              let t0: int = store c0, 1
              let t1: float = put_int(t0)
              let t2: int = ftob t1
              let t3: float = if t2 { let t4: int = store c0, 2  yield 0.0 } else { yield 0.0 }
              let t5: int = load c0
              yield t5
            }"
        .parse()
        .unwrap();
        let result = Ssa.build_ssa(&program);
        assert_eq!(result.verify(), Ok(()), "{result}");
        let function = &result.functions[result.main()];
        let mut types = function.arguments().map(|(param, _)| function.vars[param]);
        assert!(types.any(|scalar| scalar == function.result), "{result}");
    }
}
