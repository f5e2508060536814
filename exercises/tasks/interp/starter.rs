//! A tree-walking interpreter.
//!
//! Each kind of `Expr` says what it means. `function[node]` is an expression, and `function.body`
//! the root. The operators are given: `op.apply(...)` computes one, and `runtime.call(...)` runs a
//! library routine. Yours are the variables, the control flow, the calls and the order of it all.
//!
//! `phasebook emit FILE --stage typed` shows the tree that you are given.

use phasebook_core::front::Interpret;
use phasebook_core::front::typed::*;
use phasebook_core::prim::*;
use phasebook_core::runtime::{Runtime, Trap};

pub struct Interp;

impl Interpret for Interp {
    #[allow(unused_variables)]
    fn run(&self, program: &Program, entry: FunctionId, runtime: &mut Runtime) -> Result<(), Trap> {
        // `function.locals.map(|scalar| scalar.zero())` makes a table of values, indexed by `Local`.
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use phasebook_core::recorder::record;

    use super::*;

    #[test]
    fn operands_are_evaluated_from_left_to_right() {
        // var x = 1 in putd(x + (x = 5))
        let dump = "(entry top.level float () (float) (do (set x0 1.0) (put_float (fadd x0 (set x0 5.0)))))";
        let program: Program = dump.parse().unwrap();
        let (run, _) = record(&[], 1_000, |runtime| Interp.run(&program, program.main(), runtime));
        assert_eq!(run.to_string(), "6\n");
    }
}
