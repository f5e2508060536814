//! Type checking that goes on after an error, and reports them all.
//!
//! An expression whose type an error has spoilt has the type `None`. That fits everything and
//! spreads upwards in silence, so each mistake is reported once. Flexibility is found beforehand,
//! in one loop over the table.

use phasebook_core::front::ast::*;
use phasebook_core::front::{self, *};
use phasebook_core::support::Table;

pub struct Types;

impl CheckTypes for Types {
    fn check(&self, program: &Program, bindings: &Bindings) -> Checked<front::Types> {
        let mut checker = Checker {
            program,
            bindings,
            flexible: flexibility(program),
            exprs: program.exprs.map(|_| None),
            variables: program.variables.map(|it| Some(bindings.declared(it.annotation))),
            errors: Vec::new(),
        };
        for function in program.functions.values() {
            checker.fit(function.body, Some(bindings.declared(function.prototype.result)));
        }
        for &id in &program.top_level {
            checker.expr(id, None);
        }
        if !checker.errors.is_empty() {
            return Err(checker.errors);
        }
        let known = |found: &Option<Type>| found.expect("only an error spoils a type");
        Ok(front::Types {
            exprs: checker.exprs.map(known),
            variables: checker.variables.map(known),
        })
    }
}

fn flexibility(program: &Program) -> Table<ExprId, bool> {
    let mut flexible = Table::new();
    for expr in program.exprs.values() {
        flexible.push(match expr.kind {
            ExprKind::Number(Number::Whole(_)) => true,
            ExprKind::Unary(UnaryOperator::Negate, a) => flexible[a],
            ExprKind::Binary(op, a, b) => op.is_arithmetic() && flexible[a] && flexible[b],
            ExprKind::If { then, otherwise, .. } => flexible[then] && flexible[otherwise],
            _ => false,
        });
    }
    flexible
}

fn is_no_enum(found: Type) -> bool {
    !matches!(found, Type::Enum(_))
}

struct Checker<'a> {
    program: &'a Program,
    bindings: &'a Bindings,
    flexible: Table<ExprId, bool>,
    exprs: Table<ExprId, Option<Type>>,
    variables: Table<VarId, Option<Type>>,
    errors: Vec<Diagnostic>,
}

impl Checker<'_> {
    fn expr(&mut self, id: ExprId, expected: Option<Type>) -> Option<Type> {
        self.exprs[id] = self.find(id, expected);
        self.exprs[id]
    }

    fn find(&mut self, id: ExprId, expected: Option<Type>) -> Option<Type> {
        match self.program[id].kind {
            ExprKind::Number(Number::Whole(_)) if expected == Some(Type::Int) => expected,
            ExprKind::Number(_) => Some(Type::Float),
            ExprKind::Bool(_) => Some(Type::Bool),
            ExprKind::Variable(_) => self.variables[self.bindings.variable(id)],
            ExprKind::Variant(_) => match self.bindings.exprs[id] {
                Some(Binding::Variant(enumeration, _)) => Some(Type::Enum(enumeration)),
                other => unreachable!("a variant is bound to {other:?}"),
            },
            ExprKind::Unary(UnaryOperator::Negate, operand) => {
                let found = self.expr(operand, expected);
                self.require(id, found, is_no_enum).map(Type::widened)
            }
            ExprKind::Unary(UnaryOperator::Not, operand) => {
                self.condition(operand);
                Some(Type::Bool)
            }
            ExprKind::Binary(op, left, right) => self.binary(id, op, [left, right], expected),
            ExprKind::Assign { target, value } => {
                let wanted = self.expr(target, None);
                self.fit(value, wanted);
                wanted
            }
            ExprKind::Call(ref call) => self.call(id, &call.args),
            ExprKind::If { condition, then, otherwise } => {
                self.condition(condition);
                self.common(id, [then, otherwise], expected)
            }
            ExprKind::For(ref it) => {
                let For { variable, start, end, step, body } = **it;
                let counter = self.declare(variable, start);
                let counter =
                    self.require(start, counter, |it| matches!(it, Type::Int | Type::Float));
                match self.program[end].kind {
                    ExprKind::Number(_) => self.fit(end, counter),
                    _ => self.condition(end),
                }
                if let Some(step) = step {
                    self.fit(step, counter);
                }
                self.expr(body, None);
                Some(Type::Float)
            }
            ExprKind::While { condition, body } => {
                self.condition(condition);
                self.expr(body, None);
                Some(Type::Float)
            }
            ExprKind::Var(ref it) => {
                let Var { ref variables, body } = **it;
                for &(variable, initial) in variables {
                    if let Some(initial) = initial {
                        self.declare(variable, initial);
                    }
                }
                self.expr(body, expected)
            }
        }
    }

    fn binary(
        &mut self,
        id: ExprId,
        op: BinaryOperator,
        sides @ [left, right]: [ExprId; 2],
        expected: Option<Type>,
    ) -> Option<Type> {
        use BinaryOperator::*;
        match op {
            Sequence => {
                self.expr(left, None);
                self.expr(right, expected)
            }
            Or | And => {
                self.condition(left);
                self.condition(right);
                Some(Type::Bool)
            }
            Equal | NotEqual => self.common(id, sides, None).and(Some(Type::Bool)),
            Less | LessEqual | Greater | GreaterEqual => {
                let found = self.common(id, sides, None);
                self.require(id, found, is_no_enum).and(Some(Type::Bool))
            }
            Add | Subtract | Multiply | Divide => {
                let found = self.common(id, sides, expected);
                self.require(id, found, is_no_enum).map(Type::widened)
            }
            Remainder => {
                let found = self.common(id, sides, expected);
                self.require(id, found, |it| it == Type::Int)
            }
        }
    }

    fn call(&mut self, id: ExprId, args: &[ExprId]) -> Option<Type> {
        let (program, bindings) = (self.program, self.bindings);
        match bindings.exprs[id] {
            Some(Binding::Function(function)) => {
                let Prototype { params, result, .. } = &program.functions[function].prototype;
                self.count(id, args, params.len())?;
                for (&arg, &param) in args.iter().zip(params) {
                    self.fit(arg, self.variables[param]);
                }
                Some(bindings.declared(*result))
            }
            Some(Binding::Builtin(builtin)) => {
                self.count(id, args, builtin.arity())?;
                match builtin {
                    Builtin::Routine(_) => {
                        args.iter().for_each(|&arg| self.fit(arg, Some(Type::Float)));
                    }
                    Builtin::Put => _ = self.expr(args[0], None),
                    Builtin::Assert => self.condition(args[0]),
                    Builtin::AssertEq => _ = self.common(id, [args[0], args[1]], None),
                    Builtin::ToFloat | Builtin::ToInt => {
                        let found = self.expr(args[0], None);
                        self.require(id, found, is_no_enum);
                    }
                }
                Some(if builtin == Builtin::ToInt { Type::Int } else { Type::Float })
            }
            other => unreachable!("a call is bound to {other:?}"),
        }
    }

    /// Fails if the number of arguments is wrong, after looking for errors inside them.
    fn count(&mut self, id: ExprId, args: &[ExprId], wanted: usize) -> Option<()> {
        if args.len() == wanted {
            return Some(());
        }
        args.iter().for_each(|&arg| self.fit(arg, None));
        self.report(ErrorKind::ArgumentCount, id, format!("this needs {wanted} arguments"));
        None
    }

    /// Checks a variable's initialiser, and gives the variable's type.
    fn declare(&mut self, variable: VarId, initial: ExprId) -> Option<Type> {
        if self.program.variables[variable].annotation.is_some() {
            self.fit(initial, self.variables[variable]);
        } else {
            self.variables[variable] = self.expr(initial, None).map(Type::widened);
        }
        self.variables[variable]
    }

    /// Checks that `id` fits `wanted`, which may be spoilt.
    fn fit(&mut self, id: ExprId, wanted: Option<Type>) {
        let found = self.beside(id, wanted);
        if let Some(wanted) = wanted {
            self.require(id, found, |it| it == wanted || it.widened() == wanted);
        }
    }

    /// Expects `other` of `id`. If that is spoilt it expects `int`, on which all arithmetic works.
    fn beside(&mut self, id: ExprId, other: Option<Type>) -> Option<Type> {
        self.expr(id, other.or(self.flexible[id].then_some(Type::Int)))
    }

    fn condition(&mut self, id: ExprId) {
        let found = self.expr(id, None);
        self.require(id, found, is_no_enum);
    }

    /// The common type of two parts of `id`.
    fn common(&mut self, id: ExprId, sides: [ExprId; 2], expected: Option<Type>) -> Option<Type> {
        let (a, b) = match (sides, sides.map(|side| self.flexible[side])) {
            ([firm, flexible], [false, true]) | ([flexible, firm], [true, false]) => {
                let found = self.expr(firm, expected);
                (found, self.beside(flexible, found))
            }
            ([left, right], _) => (self.expr(left, expected), self.expr(right, expected)),
        };
        let (a, b) = (a?, b?);
        if a == b {
            return Some(a);
        }
        self.require(id, Some(a), |it| it.widened() == b.widened()).map(Type::widened)
    }

    /// Passes on a type that is allowed. Any other is an error at `id`, and is spoilt.
    fn require(
        &mut self,
        id: ExprId,
        found: Option<Type>,
        is_allowed: impl FnOnce(Type) -> bool,
    ) -> Option<Type> {
        let found = found?;
        if is_allowed(found) {
            return Some(found);
        }
        let message = format!("`{}` will not do here", found.name(self.program));
        self.report(ErrorKind::TypeMismatch, id, message);
        None
    }

    fn report(&mut self, kind: ErrorKind, id: ExprId, message: String) {
        self.errors.push(Diagnostic::new(kind, self.program[id].span, message));
    }
}
