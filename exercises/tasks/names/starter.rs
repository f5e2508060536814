//! Name analysis: what does each name mean?
//!
//! Give a `Binding` to every variable, variant and call, and a `Type` to every annotation, or report
//! all the names that are unknown or defined twice. `ResolveNames` has the scope rules, and
//! `ErrorKind` says where each error is placed.
//!
//! `program[id]` is an expression, and `program.names[symbol]` a name's text. `Builtin::named` and
//! `Type::BUILT_IN` know the names that every program has.

use phasebook_core::front::ast::*;
use phasebook_core::front::*;

pub struct Names;

impl ResolveNames for Names {
    #[allow(unused_variables)]
    fn resolve(&self, program: &Program) -> Checked<Bindings> {
        // `program.exprs.map(|_| None)` makes a table with an entry for each expression.
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_initialiser_sees_the_outer_variable() {
        // def f(a) var a = a in a
        let program: Program = "(def f (a) (var (a a) a))".parse().unwrap();
        let bindings = Names.resolve(&program).unwrap();
        assert_eq!(bindings.variable(ExprId(0)), VarId(0));
        assert_eq!(bindings.variable(ExprId(1)), VarId(1));
    }
}
