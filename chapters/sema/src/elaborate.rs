//! From the attributed tree to the typed tree: everything that the types imply is written out.
//!
//! Widenings become nodes, operators are chosen by type, variables are numbered within their
//! function, and `var`, `&&` and `||` are expressed by simpler forms.

use phasebook_core::front::ast::{
    self, BinaryOperator, EnumId, ExprId, ExprKind, FunctionName, UnaryOperator, VarId,
};
use phasebook_core::front::typed::{End, Expr, For, Function, Local, NodeId, Program};
use phasebook_core::front::{Attributed, Binding, Builtin, Lines, Number, Type};
use phasebook_core::prim::{BinaryOp, Division, Kind, Routine, Scalar, UnaryOp, Value};
use phasebook_core::support::Table;

/// The name of the function that runs the top-level expressions. No program can spell it.
pub const TOP_LEVEL: &str = "top.level";

pub fn elaborate(tree: &Attributed, lines: &Lines) -> Program {
    let program = &tree.program;
    let (variants, first_variants) = number_variants(program);
    let locals_of = program.variables.map(|_| Local(0));
    let mut elaborator = Elaborator {
        tree,
        lines,
        first_variants,
        locals_of,
        locals: Table::new(),
        nodes: Table::new(),
    };
    let mut functions: Table<_, _> =
        program.definitions().map(|function| elaborator.function(function)).collect();
    functions.push(elaborator.top_level());
    Program { functions, variants }
}

/// A variant is its place among those of all enums. Gives their names, and each enum's first.
fn number_variants(program: &ast::Program) -> (Vec<String>, Table<EnumId, i64>) {
    let spell = |name: &ast::Ident| &program.names[name.symbol];
    let (mut names, mut firsts) = (Vec::new(), Table::new());
    for enumeration in program.enums.values() {
        firsts.push(names.len() as i64);
        for variant in &enumeration.variants {
            names.push(format!("{}.{}", spell(&enumeration.name), spell(variant)));
        }
    }
    (names, firsts)
}

struct Elaborator<'a> {
    tree: &'a Attributed,
    lines: &'a Lines,
    /// The value at run time of each enum's first variant.
    first_variants: Table<EnumId, i64>,
    locals_of: Table<VarId, Local>,
    // These two belong to the function being built.
    locals: Table<Local, Scalar>,
    nodes: Table<NodeId, Expr>,
}

impl Elaborator<'_> {
    fn function(&mut self, function: &ast::Function) -> Function {
        let ast::Prototype { name, ref params, result, .. } = function.prototype;
        params.iter().for_each(|&param| _ = self.declare(param));
        let result = self.tree.bindings.declared(result);
        let body = self.widened(function.body, result);
        let name = match name {
            FunctionName::Named(_) => self.tree.program.spell(name),
            FunctionName::Unary(operator) => format!("unary.{:x}", u32::from(operator)),
            FunctionName::Binary(operator) => format!("binary.{:x}", u32::from(operator)),
        };
        Function {
            is_entry: function.is_pub && params.is_empty(),
            arity: params.len(),
            ..self.finish(name, result, body)
        }
    }

    fn top_level(&mut self) -> Function {
        let shown = self.tree.program.top_level.iter().map(|&id| {
            let show = Expr::Routine(Routine::Show(kind(self.type_of(id))), vec![self.expr(id)]);
            self.nodes.push(show)
        });
        let sequence = Expr::Sequence(shown.collect(), self.constant(Value::Float(0.0)));
        let body = self.nodes.push(sequence);
        self.finish(TOP_LEVEL.into(), Type::Float, body)
    }

    /// An entry, with the locals and nodes made since the last one.
    fn finish(&mut self, name: String, result: Type, body: NodeId) -> Function {
        let (locals, nodes) = (self.locals.drain().collect(), self.nodes.drain().collect());
        Function { name, is_entry: true, arity: 0, locals, result: scalar(result), nodes, body }
    }

    fn expr(&mut self, id: ExprId) -> NodeId {
        let own_type = self.type_of(id);
        let expr = match self.tree.program[id].kind {
            ExprKind::Number(number) => Expr::Const(literal(number, own_type)),
            ExprKind::Bool(truth) => Expr::Const(truth.into()),
            ExprKind::Variable(_) | ExprKind::Variant(_) => return self.named(id, &[]),
            ExprKind::Call(ref call) => return self.named(id, &call.args),
            ExprKind::Unary(UnaryOperator::Not, operand) => {
                Expr::Unary(UnaryOp::Not, self.condition(operand))
            }
            ExprKind::Unary(UnaryOperator::Negate, operand) => {
                let op = if own_type == Type::Int { UnaryOp::IntNeg } else { UnaryOp::FloatNeg };
                Expr::Unary(op, self.widened(operand, own_type))
            }
            ExprKind::Binary(operator, left, right) => self.binary(id, operator, left, right),
            ExprKind::Assign { target, value } => Expr::Set(
                self.locals_of[self.tree.bindings.variable(target)],
                self.widened(value, own_type),
            ),
            ExprKind::If { condition, then, otherwise } => Expr::If {
                condition: self.condition(condition),
                then: self.widened(then, own_type),
                otherwise: self.widened(otherwise, own_type),
            },
            ExprKind::For(ref it) => self.for_loop(it),
            ExprKind::While { condition, body } => {
                Expr::While { condition: self.condition(condition), body: self.expr(body) }
            }
            ExprKind::Var(ref it) => {
                let ast::Var { ref variables, body } = **it;
                let assignments =
                    variables.iter().map(|&(variable, initial)| self.initialise(variable, initial));
                Expr::Sequence(assignments.collect(), self.expr(body))
            }
        };
        self.nodes.push(expr)
    }

    fn binary(
        &mut self,
        id: ExprId,
        operator: BinaryOperator,
        left: ExprId,
        right: ExprId,
    ) -> Expr {
        use BinaryOp::*;
        let common = self.type_of(left).widened();
        let by_type = |for_int, for_float| if common == Type::Float { for_float } else { for_int };
        let op = match operator {
            BinaryOperator::Sequence => return self.sequence(left, right),
            BinaryOperator::And => {
                let (condition, then) = (self.condition(left), self.truth(right));
                return Expr::If { condition, then, otherwise: self.constant(false.into()) };
            }
            BinaryOperator::Or => {
                let (condition, otherwise) = (self.condition(left), self.truth(right));
                return Expr::If { condition, then: self.constant(true.into()), otherwise };
            }
            BinaryOperator::Divide if common == Type::Float => FloatDiv,
            BinaryOperator::Divide => return self.divide(id, Division::Quotient, left, right),
            BinaryOperator::Remainder => return self.divide(id, Division::Remainder, left, right),
            BinaryOperator::Equal => by_type(IntEq, FloatEq),
            BinaryOperator::NotEqual => by_type(IntNe, FloatNe),
            BinaryOperator::Less => by_type(IntLt, FloatLt),
            BinaryOperator::LessEqual => by_type(IntLe, FloatLe),
            BinaryOperator::Greater => by_type(IntGt, FloatGt),
            BinaryOperator::GreaterEqual => by_type(IntGe, FloatGe),
            BinaryOperator::Add => by_type(IntAdd, FloatAdd),
            BinaryOperator::Subtract => by_type(IntSub, FloatSub),
            BinaryOperator::Multiply => by_type(IntMul, FloatMul),
        };
        Expr::Binary(op, self.widened(left, common), self.widened(right, common))
    }

    /// Integer division can fail, so it keeps its place for the message.
    fn divide(&mut self, id: ExprId, op: Division, left: ExprId, right: ExprId) -> Expr {
        let at = self.lines.position(self.tree.program[id].span);
        Expr::Divide(op, self.expr(left), self.expr(right), at)
    }

    /// `a : b : c` is one sequence, so that a long one is not a deep tree.
    fn sequence(&mut self, mut first: ExprId, last: ExprId) -> Expr {
        let mut later = Vec::new();
        while let ExprKind::Binary(BinaryOperator::Sequence, left, right) =
            self.tree.program[first].kind
        {
            later.push(right);
            first = left;
        }
        let effects =
            [first].into_iter().chain(later.into_iter().rev()).map(|effect| self.expr(effect));
        Expr::Sequence(effects.collect(), self.expr(last))
    }

    fn for_loop(&mut self, &ast::For { variable, start, end, step, body }: &ast::For) -> Expr {
        let counter_type = self.tree.types.variables[variable];
        let start = self.widened(start, counter_type);
        let counter = self.declare(variable);
        let end = match self.tree.program[end].kind {
            ExprKind::Number(bound) if bound.as_float() != 0.0 => {
                End::UpTo(literal(bound, counter_type))
            }
            _ => End::While(self.condition(end)),
        };
        let step = match step {
            Some(step) => self.widened(step, counter_type),
            None => self.constant(literal(Number::Whole(1), counter_type)),
        };
        Expr::For(Box::new(For { counter, start, end, step, body: self.expr(body) }))
    }

    fn initialise(&mut self, variable: VarId, initial: Option<ExprId>) -> NodeId {
        let value = match (initial, self.tree.types.variables[variable]) {
            (Some(initial), wanted) => self.widened(initial, wanted),
            (None, Type::Enum(id)) => self.constant(Value::Int(self.first_variants[id])),
            (None, other) => self.constant(scalar(other).zero()),
        };
        let assignment = Expr::Set(self.declare(variable), value);
        self.nodes.push(assignment)
    }

    fn named(&mut self, id: ExprId, args: &[ExprId]) -> NodeId {
        let expr = match self.tree.bindings.exprs[id].expect("every name is bound") {
            Binding::Variable(variable) => Expr::Get(self.locals_of[variable]),
            Binding::Variant(id, index) => {
                Expr::Const(Value::Int(self.first_variants[id] + i64::from(index)))
            }
            Binding::Builtin(builtin) => return self.builtin(id, builtin, args),
            Binding::Function(callee) => {
                let Attributed { program, types, .. } = self.tree;
                let pairs = args.iter().zip(&program.functions[callee].prototype.params);
                let args = pairs.map(|(&arg, &param)| self.widened(arg, types.variables[param]));
                Expr::Call(callee, args.collect())
            }
        };
        self.nodes.push(expr)
    }

    fn builtin(&mut self, id: ExprId, builtin: Builtin, args: &[ExprId]) -> NodeId {
        let first_type = self.type_of(args[0]);
        let expr = match builtin {
            Builtin::Routine(routine) => {
                let args = args.iter().map(|&arg| self.widened(arg, Type::Float));
                Expr::Routine(routine, args.collect())
            }
            Builtin::Put => Expr::Routine(Routine::Put(kind(first_type)), vec![self.expr(args[0])]),
            Builtin::Assert => {
                Expr::Routine(Routine::Assert, vec![self.condition(args[0]), self.position(id)])
            }
            Builtin::AssertEq => {
                let same = first_type == self.type_of(args[1]);
                let common = if same { first_type } else { Type::Float };
                let args = vec![
                    self.widened(args[0], common),
                    self.widened(args[1], common),
                    self.position(id),
                ];
                Expr::Routine(Routine::AssertEq(kind(common)), args)
            }
            Builtin::ToFloat if first_type != Type::Float => {
                Expr::Unary(UnaryOp::IntToFloat, self.expr(args[0]))
            }
            Builtin::ToInt if first_type == Type::Float => {
                Expr::Unary(UnaryOp::FloatToInt, self.expr(args[0]))
            }
            Builtin::ToFloat | Builtin::ToInt => return self.expr(args[0]),
        };
        self.nodes.push(expr)
    }

    /// The expression as an integer that is 0 just if it does not hold.
    fn condition(&mut self, id: ExprId) -> NodeId {
        let value = self.expr(id);
        match self.type_of(id) {
            Type::Float => self.nodes.push(Expr::Unary(UnaryOp::FloatToBool, value)),
            _ => value,
        }
    }

    /// The expression as the integer 0 or 1.
    fn truth(&mut self, id: ExprId) -> NodeId {
        let condition = self.condition(id);
        if self.type_of(id) != Type::Int {
            return condition;
        }
        let zero = self.constant(Value::Int(0));
        self.nodes.push(Expr::Binary(BinaryOp::IntNe, condition, zero))
    }

    /// The expression, converted if it is a `bool` where a `float` is wanted.
    fn widened(&mut self, id: ExprId, wanted: Type) -> NodeId {
        let value = self.expr(id);
        match (self.type_of(id), wanted) {
            (Type::Bool, Type::Float) => self.nodes.push(Expr::Unary(UnaryOp::IntToFloat, value)),
            _ => value,
        }
    }

    fn declare(&mut self, variable: VarId) -> Local {
        self.locals_of[variable] = self.locals.push(scalar(self.tree.types.variables[variable]));
        self.locals_of[variable]
    }

    fn position(&mut self, id: ExprId) -> NodeId {
        self.constant(Value::Int(self.lines.position(self.tree.program[id].span).pack()))
    }

    fn constant(&mut self, value: Value) -> NodeId {
        self.nodes.push(Expr::Const(value))
    }

    fn type_of(&self, id: ExprId) -> Type {
        self.tree.types.exprs[id]
    }
}

fn literal(number: Number, of: Type) -> Value {
    match (number, of) {
        // 2^63 wraps, and the `-` that must precede it leaves it as the least integer.
        (Number::Whole(n), Type::Int) => Value::Int(n as i64),
        _ => Value::Float(number.as_float()),
    }
}

fn scalar(of: Type) -> Scalar {
    if of == Type::Float { Scalar::Float } else { Scalar::Int }
}

fn kind(of: Type) -> Kind {
    match of {
        Type::Float => Kind::Float,
        Type::Int => Kind::Int,
        Type::Bool => Kind::Bool,
        Type::Enum(_) => Kind::Variant,
    }
}
