//! Constant folding and propagation: do now what would give the same result on every run.
//!
//! Constants flow through instructions, decide branches, and pass into blocks whose other edges
//! can never be taken.
//!
//! `FoldConstants` has the exact rules, and the module `phasebook_core::middle`
//! says what every optimisation must keep. `println!("{program}")` shows what you were given.

use phasebook_core::middle::FoldConstants;
use phasebook_core::middle::ssa::*;

pub struct Fold;

impl FoldConstants for Fold {
    #[allow(unused_variables, unused_mut)]
    fn fold_constants(&self, mut program: Program) -> Program {
        // `function.vars.map(|_| ...)` makes a table with an entry for each variable. Operators
        // have `apply`, and `Function` has `replace_uses` and `retain_params`.
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_constant_condition_decides_the_result() {
        let program: Program = "
            pub fn @top.level() -> int {
            b0: v0: int = ilt 1, 2
                branch v0, b1(20), b1(30)
            b1(v1: int): v2: int = iadd v1, 1
                return v2
            }"
        .parse()
        .unwrap();
        let result = Fold.fold_constants(program);
        assert_eq!(result.verify(), Ok(()), "{result}");
        let text = result.to_string();
        assert!(text.contains("21") && !text.contains("branch"), "{result}");
    }
}
