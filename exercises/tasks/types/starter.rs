//! Type checking: a type for every expression and variable.
//!
//! `CheckTypes` has the rules, as a table. The subtle one is that `12` is an `int` or a `float`
//! according to what its place expects.
//!
//! `bindings.exprs[id]` says what a name means, and `bindings.declared(annotation)` gives a declared
//! type. `phasebook emit FILE --stage attributed` shows the reference's types.

use phasebook_core::front::ast::*;
use phasebook_core::front::{self, *};

pub struct Types;

impl CheckTypes for Types {
    #[allow(unused_variables)]
    fn check(&self, program: &Program, bindings: &Bindings) -> Checked<front::Types> {
        // `program.exprs.map(|_| Type::Float)` makes a table with an entry for each expression.
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_take_the_type_of_the_result() {
        // def f() -> int 1 / 2
        let program: Program = "(def f:int () (/ 1 2))".parse().unwrap();
        let annotations = program.annotations.map(|_| Type::Int);
        let bindings = Bindings { exprs: program.exprs.map(|_| None), annotations };
        let types = Types.check(&program, &bindings).unwrap();
        assert_eq!(types.exprs, program.exprs.map(|_| Type::Int));
    }
}
