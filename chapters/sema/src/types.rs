//! Bidirectional type checking: expected types flow down the tree, and actual types flow up.
//!
//! The expectation matters only to whole-number literals, which may be `int` or `float`. Each node
//! is visited once. There is no inference across statements: a later use never types a variable.

use phasebook_core::front::ast::{
    BinaryOperator, ExprId, ExprKind, For, Item, Program, UnaryOperator, VarId,
};
use phasebook_core::front::{
    self, Binding, Bindings, Builtin, CheckTypes, Checked, Diagnostic, ErrorKind, Number, Type,
};
use phasebook_core::support::Table;

pub struct Types;

impl CheckTypes for Types {
    fn check(&self, program: &Program, bindings: &Bindings) -> Checked<front::Types> {
        let types = front::Types {
            exprs: program.exprs.map(|_| Type::Float),
            variables: program.variables.map(|variable| bindings.declared(variable.annotation)),
        };
        let mut checker = Checker { program, bindings, flexible: flexible_exprs(program), types };
        let mut errors = Vec::new();
        for item in program.items() {
            let found = match item {
                Item::Function(it) => checker.fit(it.body, bindings.declared(it.prototype.result)),
                Item::TopLevel(id) => checker.expr(id, None),
            };
            errors.extend(found.err());
        }
        if errors.is_empty() {
            Ok(checker.types)
        } else {
            Err(errors.into_iter().map(|error| *error).collect())
        }
    }
}

/// Which expressions are made of whole-number literals alone, and so can be of either numeric type.
fn flexible_exprs(program: &Program) -> Table<ExprId, bool> {
    let mut flexible: Table<ExprId, bool> = Table::new();
    // Children come before their parents, so one pass in order of id is bottom-up.
    for expr in program.exprs.values() {
        flexible.push(match expr.kind {
            ExprKind::Number(Number::Whole(_)) => true,
            ExprKind::Unary(UnaryOperator::Negate, operand) => flexible[operand],
            ExprKind::Binary(operator, left, right) => {
                operator.is_arithmetic() && flexible[left] && flexible[right]
            }
            ExprKind::If { then, otherwise, .. } => flexible[then] && flexible[otherwise],
            _ => false,
        });
    }
    flexible
}

/// The error is boxed so that the usual result, a type, travels in registers.
type Typed<T = Type> = Result<T, Box<Diagnostic>>;

struct Checker<'a> {
    program: &'a Program,
    bindings: &'a Bindings,
    flexible: Table<ExprId, bool>,
    types: front::Types,
}

impl Checker<'_> {
    /// Finds and records the type of `id`. It need not be the `expected` one.
    fn expr(&mut self, id: ExprId, expected: Option<Type>) -> Typed {
        let found = match self.program[id].kind {
            ExprKind::Number(Number::Whole(_)) if expected == Some(Type::Int) => Type::Int,
            ExprKind::Number(_) => Type::Float,
            ExprKind::Bool(_) => Type::Bool,
            ExprKind::Variable(_) | ExprKind::Variant(_) | ExprKind::Call(_) => self.named(id)?,
            ExprKind::Unary(UnaryOperator::Not, operand) => self.condition(operand)?,
            ExprKind::Unary(UnaryOperator::Negate, operand) => {
                let operand = self.expr(operand, expected)?;
                self.number(id, operand)?
            }
            ExprKind::Binary(operator, left, right) => {
                self.binary(id, operator, [left, right], expected)?
            }
            ExprKind::Assign { target, value } => {
                let target = self.expr(target, None)?;
                self.fit(value, target)?
            }
            ExprKind::If { condition, then, otherwise } => {
                self.condition(condition)?;
                self.common(id, [then, otherwise], expected)?
            }
            ExprKind::For(ref it) => {
                self.loop_header(it)?;
                self.expr(it.body, None).map(|_| Type::Float)?
            }
            ExprKind::While { condition, body } => {
                self.condition(condition)?;
                self.expr(body, None).map(|_| Type::Float)?
            }
            ExprKind::Var(ref it) => {
                for &(variable, initial) in &it.variables {
                    initial.map(|initial| self.initialise(variable, initial)).transpose()?;
                }
                self.expr(it.body, expected)?
            }
        };
        self.types.exprs[id] = found;
        Ok(found)
    }

    fn binary(
        &mut self,
        id: ExprId,
        operator: BinaryOperator,
        sides: [ExprId; 2],
        expected: Option<Type>,
    ) -> Typed {
        use BinaryOperator::*;
        let [left, right] = sides;
        match operator {
            Sequence => self.expr(left, None).and_then(|_| self.expr(right, expected)),
            And | Or => self.condition(left).and_then(|_| self.condition(right)),
            Equal | NotEqual => self.common(id, sides, None).map(|_| Type::Bool),
            Less | LessEqual | Greater | GreaterEqual => {
                let common = self.common(id, sides, None)?;
                self.number(id, common).map(|_| Type::Bool)
            }
            Add | Subtract | Multiply | Divide => {
                let common = self.common(id, sides, expected)?;
                self.number(id, common)
            }
            Remainder => match self.common(id, sides, expected)? {
                Type::Int => Ok(Type::Int),
                other => {
                    let message = format!("`%` works on `int`, not on `{}`", self.name(other));
                    let error = self.mismatch(id, message);
                    Err(error.help("write `int(a) % b`, or `fmod(a, b)` for floats").into())
                }
            },
        }
    }

    /// The type that two operands or branches share.
    fn common(
        &mut self,
        whole: ExprId,
        [left, right]: [ExprId; 2],
        expected: Option<Type>,
    ) -> Typed {
        // A flexible side goes second, and takes its cue from the other.
        let left_waits = self.flexible[left] && !self.flexible[right];
        let (first, second) = if left_waits { (right, left) } else { (left, right) };
        let first_type = self.expr(first, expected)?;
        let follows = self.flexible[second] && !self.flexible[first];
        let second_type = self.expr(second, if follows { Some(first_type) } else { expected })?;
        if first_type == second_type {
            Ok(first_type)
        } else if first_type.widened() == second_type.widened() {
            Ok(Type::Float)
        } else {
            Err(self.no_common_type(whole, [left, right]))
        }
    }

    /// Checks that `id` can stand where a `wanted` is needed.
    fn fit(&mut self, id: ExprId, wanted: Type) -> Typed {
        let found = self.expr(id, Some(wanted))?;
        if found == wanted || found.widened() == wanted {
            return Ok(wanted);
        }
        let message = format!("expected `{}`, found `{}`", self.name(wanted), self.name(found));
        Err(with_conversion_advice(self.mismatch(id, message), [wanted, found]).into())
    }

    fn condition(&mut self, id: ExprId) -> Typed {
        let found = self.expr(id, None)?;
        self.number(id, found).map(|_| Type::Bool)
    }

    /// The type that `found` computes in. An enum has none.
    fn number(&self, place: ExprId, found: Type) -> Typed {
        if let Type::Enum(_) = found {
            let message = format!("expected a number or `bool`, found `{}`", self.name(found));
            let error = self.mismatch(place, message);
            return Err(error.help("an enum has only `==` and `!=`").into());
        }
        Ok(found.widened())
    }

    fn initialise(&mut self, variable: VarId, initial: ExprId) -> Typed {
        self.types.variables[variable] = match self.program.variables[variable].annotation {
            Some(annotation) => self.fit(initial, self.bindings.annotations[annotation])?,
            None => self.expr(initial, None)?.widened(),
        };
        Ok(self.types.variables[variable])
    }

    fn loop_header(&mut self, &For { variable, start, end, step, .. }: &For) -> Typed<()> {
        let counter = self.initialise(variable, start)?;
        if !matches!(counter, Type::Int | Type::Float) {
            let message =
                format!("a loop counts in `int` or `float`, not in `{}`", self.name(counter));
            return Err(self.mismatch(start, message).into());
        }
        match self.program[end].kind {
            ExprKind::Number(_) => self.fit(end, counter)?,
            _ => self.condition(end)?,
        };
        step.map(|step| self.fit(step, counter)).transpose().map(drop)
    }

    /// A variable, variant or call: its type comes from what the name is bound to.
    fn named(&mut self, id: ExprId) -> Typed {
        let args = match &self.program[id].kind {
            ExprKind::Call(call) => call.args.as_slice(),
            _ => &[],
        };
        match self.bindings.exprs[id].expect("every name is bound") {
            Binding::Variable(variable) => Ok(self.types.variables[variable]),
            Binding::Variant(enumeration, _) => Ok(Type::Enum(enumeration)),
            Binding::Builtin(builtin) => self.builtin(id, builtin, args),
            Binding::Function(function) => {
                let prototype = &self.program.functions[function].prototype;
                self.count_arguments(id, args, prototype.params.len())
                    .map_err(|error| error.label(prototype.name_span, "defined here"))?;
                for (&arg, &param) in args.iter().zip(&prototype.params) {
                    self.fit(arg, self.types.variables[param])?;
                }
                Ok(self.bindings.declared(prototype.result))
            }
        }
    }

    fn builtin(&mut self, id: ExprId, builtin: Builtin, args: &[ExprId]) -> Typed {
        self.count_arguments(id, args, builtin.arity())?;
        match builtin {
            Builtin::Routine(_) => {
                args.iter().try_fold(Type::Float, |_, &arg| self.fit(arg, Type::Float))
            }
            Builtin::Put => self.expr(args[0], None),
            Builtin::AssertEq => self.common(id, [args[0], args[1]], None),
            // What can be converted is just what can be a condition.
            Builtin::Assert | Builtin::ToFloat | Builtin::ToInt => self.condition(args[0]),
        }?;
        Ok(if builtin == Builtin::ToInt { Type::Int } else { Type::Float })
    }

    fn count_arguments(&self, call: ExprId, args: &[ExprId], wanted: usize) -> Typed<()> {
        if args.len() == wanted {
            return Ok(());
        }
        let plural = if wanted == 1 { "" } else { "s" };
        let message =
            format!("this function takes {wanted} argument{plural}, but is given {}", args.len());
        Err(Diagnostic::new(ErrorKind::ArgumentCount, self.program[call].span, message).into())
    }

    #[cold]
    fn no_common_type(&self, whole: ExprId, sides: [ExprId; 2]) -> Box<Diagnostic> {
        let types = sides.map(|side| self.types.exprs[side]);
        let [left, right] = types.map(|found| self.name(found));
        let error = self
            .mismatch(whole, format!("`{left}` and `{right}` have no common type"))
            .label(self.program[sides[0]].span, format!("this is `{left}`"))
            .label(self.program[sides[1]].span, format!("this is `{right}`"));
        with_conversion_advice(error, types).into()
    }

    fn mismatch(&self, place: ExprId, message: String) -> Diagnostic {
        Diagnostic::new(ErrorKind::TypeMismatch, self.program[place].span, message)
    }

    fn name(&self, of: Type) -> &str {
        of.name(self.program)
    }
}

fn with_conversion_advice(error: Diagnostic, types: [Type; 2]) -> Diagnostic {
    match types {
        [Type::Int, Type::Float] | [Type::Float, Type::Int] => error.help(
            "convert with `float(n)` or `int(x)`, or annotate: a parameter, result or variable is \
             `float` unless it says otherwise, as in `for i: int = 0`",
        ),
        [Type::Bool, Type::Int | Type::Float] => error.help("compare it: `x != 0`"),
        [Type::Int, Type::Bool] => error.help("convert with `int(b)`"),
        _ => error,
    }
}
