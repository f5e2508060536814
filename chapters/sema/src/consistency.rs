//! The rules that a well-typed program can still break:
//!
//! - an `extern` agrees with the function that it names;
//! - an `int` literal fits in 64 bits;
//! - the end of a `for` loop can change.
//!
//! None needs anything from the nodes above, so there is no recursion: children come before their
//! parents in the table, and one pass through it is bottom-up.

use std::collections::BTreeSet;

use phasebook_core::front::ast::{ExprId, ExprKind, Prototype, UnaryOperator, VarId};
use phasebook_core::front::{
    Attributed, Builtin, Checked, Diagnostic, ErrorKind, Number, Span, Type,
};
use phasebook_core::support::{FxHashMap, Table};

pub fn check_consistency(tree: &Attributed) -> Checked<()> {
    let last_assignments = tree.program.variables.map(|_| None);
    let mut checker = Checker { tree, last_assignments, errors: Vec::new() };
    checker.externs();
    checker.exprs();
    if checker.errors.is_empty() { Ok(()) } else { Err(checker.errors) }
}

struct Checker<'a> {
    tree: &'a Attributed,
    /// Where each variable was last assigned, in the nodes passed so far.
    last_assignments: Table<VarId, Option<Span>>,
    errors: Vec<Diagnostic>,
}

impl Checker<'_> {
    fn externs(&mut self) {
        let program = &self.tree.program;
        if program.externs.is_empty() {
            return;
        }
        let definitions: FxHashMap<_, _> =
            program.functions.values().map(|f| (f.prototype.name, &f.prototype)).collect();
        for declared in &program.externs {
            let name = program.spell(declared.name);
            let disagree = |with: &str| {
                let message = format!("this declaration of `{name}` disagrees with {with}");
                Diagnostic::new(ErrorKind::SignatureMismatch, declared.name_span, message)
            };
            if let Some(defined) = definitions.get(&declared.name) {
                if self.signature(declared) != self.signature(defined) {
                    let error = disagree("its definition");
                    self.errors.push(error.label(defined.name_span, "defined here"));
                }
            } else if let Some(builtin) = Builtin::named(&name)
                && !self.describes(declared, builtin)
            {
                let error = disagree("the built-in function");
                self.errors.push(error.help("a built-in function needs no `extern`"));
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

    fn exprs(&mut self) {
        let Attributed { program, bindings, types } = self.tree;
        let mut too_large = BTreeSet::new();
        for (id, expr) in program.exprs.iter() {
            match expr.kind {
                ExprKind::Number(Number::Whole(n))
                    if i64::try_from(n).is_err() && types.exprs[id] == Type::Int =>
                {
                    too_large.insert(id);
                }
                // The least `int` is written as `-` and a number that alone would be too large.
                ExprKind::Unary(UnaryOperator::Negate, operand)
                    if self.literal(operand) == Some(Number::Whole(i64::MIN.unsigned_abs())) =>
                {
                    too_large.remove(&operand);
                }
                ExprKind::Assign { target, .. } => {
                    self.last_assignments[bindings.variable(target)] = Some(expr.span);
                }
                ExprKind::For(ref it) => self.loop_end(it.variable, it.end),
                _ => {}
            }
        }
        self.errors.extend(too_large.into_iter().map(|id| out_of_range(program[id].span)));
    }

    fn loop_end(&mut self, counter: VarId, end: ExprId) {
        let program = &self.tree.program;
        if self.literal(end).is_some() || self.can_change(end, counter, program[end].span) {
            return;
        }
        let counter = &program.names[program.variables[counter].name.symbol];
        let bound = match program[end].kind {
            ExprKind::Variable(symbol) => &program.names[symbol],
            _ => "n",
        };
        let message = "the end of this loop never changes, so it would run once or for ever";
        let error = Diagnostic::new(ErrorKind::ConstantLoopEnd, program[end].span, message);
        let help = format!("the end is a condition: write `{counter} < {bound}`");
        self.errors.push(error.help(help));
    }

    /// Called once the loop's parts have been passed, so an assignment from `end` on is inside the loop.
    fn can_change(&self, id: ExprId, counter: VarId, end: Span) -> bool {
        match &self.tree.program[id].kind {
            ExprKind::Call(_) => true,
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

    fn literal(&self, id: ExprId) -> Option<Number> {
        match self.tree.program[id].kind {
            ExprKind::Number(number) => Some(number),
            _ => None,
        }
    }
}

fn out_of_range(literal: Span) -> Diagnostic {
    Diagnostic::new(ErrorKind::OutOfRange, literal, "this number is too large for an `int`")
        .help(format!("an `int` is from {} to {}", i64::MIN, i64::MAX))
}
