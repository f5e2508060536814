//! Translation from the typed tree to A-normal form.
//!
//! Every operand must become an atom: a constant, or a temporary that an earlier binding names.
//! `Normalize` has the contract, `typed::Expr` says what each node means, and `Computation` what you
//! can make of it. A new temporary is `temps.push(scalar)`.
//!
//! `phasebook emit FILE --stage typed` shows what you are given, and `--stage anf` one right answer.

use phasebook_core::anf::*;
use phasebook_core::front::{Normalize, typed};

pub struct Anf;

impl Normalize for Anf {
    #[allow(unused_variables)]
    fn normalize(&self, program: &typed::Program) -> Program {
        // `program.functions.map(...)` keeps each function's id.
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nested_operand_gets_a_name() {
        // putd(1 + 2 * 3)
        let dump = "(entry top.level float () () (put_float (fadd 1.0 (fmul 2.0 3.0))))";
        let program = Anf.normalize(&dump.parse().unwrap());
        println!("{program}");
        assert_eq!(program.verify(), Ok(()));
    }
}
