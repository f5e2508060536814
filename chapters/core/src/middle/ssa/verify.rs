//! The verifier of SSA form. It checks that:
//!
//! - the last function is an entry, and no entry has parameters;
//! - every function has a block, and no edge leads to its first;
//! - every variable, block and function that is named exists;
//! - no variable is defined twice;
//! - in the blocks that a path reaches, each use is dominated by its definition, and operands,
//!   arguments, results and variables have the types that they should.

use std::fmt::Display;

use super::{ENTRY, Exit, Function, Label, Operand, Operation, Program, Var};
use crate::prim::Scalar;
use crate::support::Table;
use crate::support::flow::{Cfg, Dominators};
use crate::text::{Malformed, commas, require};

impl Program {
    pub fn verify(&self) -> Result<(), Malformed> {
        let ends_in_entry = self.functions.values().last().is_some_and(|main| main.is_entry);
        require!(ends_in_entry, "the last function must be the entry for the top level");
        // Calls look at their callee's parameters, so every function's names are checked first.
        for check in [check_names, check_uses] {
            for function in self.functions.values() {
                let locate = |why| Malformed(format!("in `{}`: {why}", function.name));
                check(self, function).map_err(locate)?;
            }
        }
        Ok(())
    }
}

fn check_names(program: &Program, function: &Function) -> Result<(), Malformed> {
    require!(!function.blocks.is_empty(), "there is no block to start in");
    require!(!function.is_entry || function.params().is_empty(), "an entry has parameters");
    let mut defined = function.vars.map(|_| false);
    for (label, block) in function.blocks.iter() {
        for var in block.definitions().chain(block.operands().filter_map(Operand::var)) {
            require!(defined.get(var).is_some(), "{var} is not in the table of variables");
        }
        for var in block.definitions() {
            require!(!std::mem::replace(&mut defined[var], true), "{var} is defined twice");
        }
        for target in block.exit.edges().map(|edge| edge.target) {
            let exists = function.blocks.get(target).is_some();
            require!(exists, "{label} leads to {target}, which does not exist");
            require!(target != ENTRY, "{label} leads to {ENTRY}, which no edge may");
        }
    }
    for callee in function.callees() {
        require!(program.functions.get(callee).is_some(), "there is no function {callee}");
    }
    Ok(())
}

fn check_uses(program: &Program, function: &Function) -> Result<(), Malformed> {
    let cfg = Cfg::new(function);
    let mut verifier = Verifier {
        program,
        function,
        dominators: Dominators::new(&cfg),
        homes: function.vars.map(|_| None),
        label: ENTRY,
    };
    cfg.reverse_postorder().iter().try_for_each(|&label| {
        verifier.label = label;
        verifier.block().map_err(|why| Malformed(format!("in {label}, {why}")))
    })
}

struct Verifier<'a> {
    program: &'a Program,
    function: &'a Function,
    dominators: Dominators<Label>,
    /// The block of each definition met so far.
    homes: Table<Var, Option<Label>>,
    label: Label,
}

impl Verifier<'_> {
    fn block(&mut self) -> Result<(), Malformed> {
        let Function { vars, blocks, result, .. } = self.function;
        let block = &blocks[self.label];
        for &param in &block.params {
            self.homes[param] = Some(self.label);
        }
        for (var, operation) in &block.instructions {
            let (declared, found) = (vars[*var], self.operation(operation)?);
            require!(declared == found, "{var} is declared {declared}, but defined as {found}");
            self.homes[*var] = Some(self.label);
        }
        match block.exit {
            Exit::Jump(_) => {}
            Exit::Branch { condition, .. } => {
                self.operands("branch", &[condition], [Scalar::Int])?
            }
            Exit::Return(value) => self.operands("return", &[value], [*result])?,
        }
        block.exit.edges().try_for_each(|edge| {
            let params = blocks[edge.target].params.iter().map(|&param| vars[param]);
            self.operands(edge.target, &edge.args, params)
        })
    }

    fn operation(&self, operation: &Operation) -> Result<Scalar, Malformed> {
        match *operation {
            Operation::Copy(operand) => self.operand(operand),
            Operation::Unary(op, operand) => {
                self.operands(op, &[operand], [op.operand()]).map(|()| op.result())
            }
            Operation::Binary(op, left, right) => {
                self.operands(op, &[left, right], [op.operand(); 2]).map(|()| op.result())
            }
            Operation::Divide(op, left, right, _) => {
                self.operands(op, &[left, right], [Scalar::Int; 2]).map(|()| Scalar::Int)
            }
            Operation::Call(id, ref args) => {
                let callee = &self.program.functions[id];
                self.operands(&callee.name, args, callee.param_types()).map(|()| callee.result)
            }
            Operation::Routine(routine, ref args) => {
                let params = routine.params().iter().copied();
                self.operands(routine, args, params).map(|()| Scalar::Float)
            }
        }
    }

    fn operands(
        &self,
        user: impl Display,
        operands: &[Operand],
        wanted: impl IntoIterator<Item = Scalar>,
    ) -> Result<(), Malformed> {
        let found = operands.iter().map(|&operand| self.operand(operand));
        let (found, wanted) = (found.collect::<Result<Vec<_>, _>>()?, Vec::from_iter(wanted));
        require!(
            found == wanted,
            "`{user}` takes ({}), but is given ({}), which is ({})",
            commas(wanted),
            commas(operands),
            commas(found)
        );
        Ok(())
    }

    fn operand(&self, operand: Operand) -> Result<Scalar, Malformed> {
        if let Operand::Var(var) = operand {
            let is_defined =
                self.homes[var].is_some_and(|home| self.dominators.dominates(home, self.label));
            require!(is_defined, "{var} is used, but is not defined on every path to the use");
        }
        Ok(self.function.type_of(operand))
    }
}
