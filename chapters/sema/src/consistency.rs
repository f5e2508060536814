//! The rules that a well-typed program can still break:
//!
//! - an `extern` agrees with the function that it names;
//! - an `int` literal fits in 64 bits;
//! - the end of a `for` loop can change.

use std::collections::HashMap;

use phasebook_core::front::ast::{ExprId, ExprKind, Prototype, UnaryOperator, VarId};
use phasebook_core::front::{
    Attributed, Builtin, Checked, Diagnostic, ErrorKind, Number, Span, Type,
};
use phasebook_core::support::Table;

pub fn check_consistency(tree: &Attributed) -> Checked<()> {
    let last_assignments = tree.program.variables.map(|_| None);
    let mut checker = Checker { tree, last_assignments, errors: Vec::new() };
    checker.externs();
    tree.program.roots().for_each(|root| checker.expr(root));
    if checker.errors.is_empty() { Ok(()) } else { Err(checker.errors) }
}

struct Checker<'a> {
    tree: &'a Attributed,
    /// Where each variable was last assigned, in the part of the program walked so far.
    last_assignments: Table<VarId, Option<Span>>,
    errors: Vec<Diagnostic>,
}

impl Checker<'_> {
    fn externs(&mut self) {
        let program = &self.tree.program;
        if program.externs.is_empty() {
            return;
        }
        let definitions: HashMap<_, _> =
            program.functions.values().map(|f| (f.prototype.name, &f.prototype)).collect();
        for declared in &program.externs {
            let name = program.spell(declared.name);
            let disagree = |with: &str| {
                let message = format!("this declaration of `{name}` disagrees with {with}");
                Diagnostic::new(ErrorKind::SignatureMismatch, declared.name_span, message)
            };
            if let Some(defined) = definitions.get(&declared.name) {
                if self.signature(declared) != self.signature(defined) {
                    self.errors
                        .push(disagree("its definition").label(defined.name_span, "defined here"));
                }
            } else if Builtin::named(&name)
                .is_some_and(|builtin| !self.describes(declared, builtin))
            {
                self.errors.push(
                    disagree("the built-in function").help("a built-in function needs no `extern`"),
                );
            }
        }
    }

    fn signature(&self, prototype: &Prototype) -> (Vec<Type>, Type) {
        let params = prototype.params.iter().map(|&param| self.tree.types.variables[param]);
        (params.collect(), self.tree.bindings.declared(prototype.result))
    }

    fn describes(&self, declared: &Prototype, builtin: Builtin) -> bool {
        let (params, result) = self.signature(declared);
        let takes_any_type = !matches!(builtin, Builtin::Routine(_));
        params.len() == builtin.arity()
            && (takes_any_type || params.iter().all(|&param| param == Type::Float))
            && result == if builtin == Builtin::ToInt { Type::Int } else { Type::Float }
    }

    fn expr(&mut self, id: ExprId) {
        let program = &self.tree.program;
        match program[id].kind {
            ExprKind::Number(_) => return self.literal(id, i64::MAX.unsigned_abs()),
            ExprKind::Unary(UnaryOperator::Negate, operand) if self.is_literal(operand) => {
                return self.literal(operand, i64::MIN.unsigned_abs());
            }
            ExprKind::Assign { target, .. } => {
                self.last_assignments[self.tree.bindings.variable(target)] = Some(program[id].span);
            }
            _ => {}
        }
        program[id].kind.for_each_child(|child| self.expr(child));
        if let ExprKind::For { variable, end, .. } = program[id].kind
            && !self.is_literal(end)
            && !self.can_change(end, variable, program[end].span)
        {
            let counter = &program.names[program.variables[variable].name.symbol];
            let bound = match program[end].kind {
                ExprKind::Variable(symbol) => &program.names[symbol],
                _ => "n",
            };
            let message = "the end of this loop never changes, so it would run once or for ever";
            let error = Diagnostic::new(ErrorKind::ConstantLoopEnd, program[end].span, message);
            self.errors
                .push(error.help(format!("the end is a condition: write `{counter} < {bound}`")));
        }
    }

    /// Called once the loop has been walked, so an assignment from `end` on is inside the loop.
    fn can_change(&self, id: ExprId, counter: VarId, end: Span) -> bool {
        match &self.tree.program[id].kind {
            ExprKind::Call { .. } => true,
            ExprKind::Variable(_) => {
                let variable = self.tree.bindings.variable(id);
                variable == counter
                    || self.last_assignments[variable].is_some_and(|at| at.start >= end.start)
            }
            other => {
                let mut changes = false;
                other.for_each_child(|child| {
                    changes = changes || self.can_change(child, counter, end)
                });
                changes
            }
        }
    }

    fn literal(&mut self, id: ExprId, largest: u64) {
        let expr = &self.tree.program[id];
        if self.tree.types.exprs[id] == Type::Int
            && matches!(expr.kind, ExprKind::Number(Number::Whole(n)) if n > largest)
        {
            let error = Diagnostic::new(
                ErrorKind::OutOfRange,
                expr.span,
                "this number is too large for an `int`",
            );
            self.errors.push(error.help(format!("an `int` is from {} to {}", i64::MIN, i64::MAX)));
        }
    }

    fn is_literal(&self, id: ExprId) -> bool {
        matches!(self.tree.program[id].kind, ExprKind::Number(_))
    }
}
