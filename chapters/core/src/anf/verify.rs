//! The verifier of A-normal form. It checks that:
//!
//! - the last function is an entry, and no entry has parameters;
//! - every temporary, cell and function that is named exists;
//! - a temporary is bound once, and used only later in its own block or in blocks inside that;
//! - operands, arguments, results and bindings have the types that they should.
//!
//! That a cell is stored before it is loaded is checked when the program is evaluated.

use super::{Atom, Block, Cell, Computation, Function, Program, Temp};
use crate::prim::Scalar;
use crate::support::Table;
use crate::text::{Malformed, commas, require};

impl Program {
    pub fn verify(&self) -> Result<(), Malformed> {
        let ends_in_entry = self.functions.values().last().is_some_and(|main| main.is_entry);
        require!(ends_in_entry, "the last function must be the entry for the top level");
        // Calls look at their callee's parameters, so these are checked first.
        for Function { name, is_entry, params, temps, .. } in self.functions.values() {
            require!(!is_entry || params.is_empty(), "the entry `{name}` has parameters");
            let typed = params.iter().all(|&param| temps.get(param).is_some());
            require!(typed, "a parameter of `{name}` is not in its table of temporaries");
        }
        self.functions.values().try_for_each(|function| {
            let scopes = function.temps.map(|_| Scope::NotYetBound);
            let verified = Verifier { program: self, function, scopes }.function();
            verified.map_err(|why| Malformed(format!("in `{}`: {why}", function.name)))
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    NotYetBound,
    Visible,
    Ended,
}

struct Verifier<'a> {
    program: &'a Program,
    function: &'a Function,
    scopes: Table<Temp, Scope>,
}

impl Verifier<'_> {
    fn function(&mut self) -> Result<(), Malformed> {
        let Function { params, temps, body, result, .. } = self.function;
        for &param in params {
            self.bind(param, temps[param])?;
        }
        let found = self.block(body)?;
        require!(found == *result, "the body yields {found}, but the function returns {result}");
        Ok(())
    }

    fn block(&mut self, block: &Block) -> Result<Scalar, Malformed> {
        for (temp, computation) in &block.bindings {
            let scalar = self.computation(computation)?;
            self.bind(*temp, scalar)?;
        }
        let result = self.atom(block.result)?;
        for (temp, _) in &block.bindings {
            self.scopes[*temp] = Scope::Ended;
        }
        Ok(result)
    }

    fn computation(&mut self, computation: &Computation) -> Result<Scalar, Malformed> {
        match computation {
            Computation::Unary(op, operand) => {
                self.operands(op, &[*operand], &[op.operand()]).map(|()| op.result())
            }
            Computation::Binary(op, left, right) => {
                self.operands(op, &[*left, *right], &[op.operand(); 2]).map(|()| op.result())
            }
            Computation::Divide(op, left, right, _) => {
                self.operands(op, &[*left, *right], &[Scalar::Int; 2]).map(|()| Scalar::Int)
            }
            Computation::Load(cell) => self.cell(*cell),
            Computation::Store(cell, value) => {
                let scalar = self.cell(*cell)?;
                self.operands(format_args!("store {cell}"), &[*value], &[scalar]).map(|()| scalar)
            }
            Computation::Call(id, args) => {
                let callee = self.program.functions.get(*id);
                let callee =
                    callee.ok_or_else(|| Malformed(format!("there is no function {id}")))?;
                let params: Vec<_> = callee.param_types().collect();
                self.operands(&callee.name, args, &params).map(|()| callee.result)
            }
            Computation::Routine(routine, args) => {
                self.operands(routine, args, routine.params()).map(|()| Scalar::Float)
            }
            Computation::If { condition, then, otherwise } => {
                self.operands("if", &[*condition], &[Scalar::Int])?;
                let (then, otherwise) = (self.block(then)?, self.block(otherwise)?);
                require!(then == otherwise, "the arms of an `if` yield {then} and {otherwise}");
                Ok(then)
            }
            Computation::While { test, body } => {
                require!(self.block(test)? == Scalar::Int, "the test of a `while` yields a float");
                self.block(body).map(|_| Scalar::Float)
            }
        }
    }

    fn operands(
        &self,
        user: impl std::fmt::Display,
        atoms: &[Atom],
        wanted: &[Scalar],
    ) -> Result<(), Malformed> {
        let found = atoms.iter().map(|&atom| self.atom(atom)).collect::<Result<Vec<_>, _>>()?;
        require!(
            found == wanted,
            "`{user}` takes ({}), but is given ({}), which is ({})",
            commas(wanted),
            commas(atoms),
            commas(found)
        );
        Ok(())
    }

    fn atom(&self, atom: Atom) -> Result<Scalar, Malformed> {
        if let Atom::Temp(temp) = atom {
            let scope = self.scopes.get(temp).copied();
            require!(scope != Some(Scope::Ended), "{temp} is used outside the block that binds it");
            require!(scope == Some(Scope::Visible), "{temp} is used before it is bound");
        }
        Ok(self.function.type_of(atom))
    }

    fn cell(&self, cell: Cell) -> Result<Scalar, Malformed> {
        let scalar = self.function.cells.get(cell).copied();
        scalar.ok_or_else(|| Malformed(format!("{cell} is not in the table of cells")))
    }

    fn bind(&mut self, temp: Temp, scalar: Scalar) -> Result<(), Malformed> {
        require!(self.scopes.get(temp).is_some(), "{temp} is not in the table of temporaries");
        require!(self.scopes[temp] == Scope::NotYetBound, "{temp} is bound twice");
        let declared = self.function.temps[temp];
        require!(declared == scalar, "{temp} is declared {declared}, but bound to {scalar}");
        self.scopes[temp] = Scope::Visible;
        Ok(())
    }
}
