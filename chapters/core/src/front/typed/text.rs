//! The typed tree as S-expressions. A function is `(fn name result (parameters) (locals) body)`.

use std::fmt;
use std::str::FromStr;

use super::{End, Expr, For, Function, NodeId, Program};
use crate::front::sexp::Sexp;
use crate::support::Table;
use crate::text::ReadError;

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.variants.is_empty() {
            writeln!(f, "{}", Sexp::node("variants", self.variants.iter().map(Sexp::word)))?;
        }
        for (id, function) in self.functions.iter() {
            let mut params: Vec<_> = function.locals.values().map(Sexp::word).collect();
            let locals = params.split_off(function.arity);
            let header = [
                Sexp::word(&function.name),
                Sexp::word(function.result),
                Sexp::List(params),
                Sexp::List(locals),
            ];
            let parts = header.into_iter().chain([sexp(function, function.body)]);
            writeln!(
                f,
                "; {id}\n{}",
                Sexp::node(if function.is_entry { "entry" } else { "fn" }, parts)
            )?;
        }
        Ok(())
    }
}

fn sexp(function: &Function, id: NodeId) -> Sexp {
    let child = |id: &NodeId| sexp(function, *id);
    match &function[id] {
        Expr::Const(value) => Sexp::word(value),
        Expr::Get(local) => Sexp::word(local),
        Expr::Set(local, value) => Sexp::node("set", [Sexp::word(local), child(value)]),
        Expr::Unary(op, operand) => Sexp::node(op, [child(operand)]),
        Expr::Binary(op, left, right) => Sexp::node(op, [left, right].map(child)),
        Expr::Divide(op, left, right, at) => {
            Sexp::node(op, [child(left), child(right), Sexp::word(at)])
        }
        Expr::Call(callee, args) => {
            Sexp::node("call", [Sexp::word(callee)].into_iter().chain(args.iter().map(child)))
        }
        Expr::Routine(routine, args) => Sexp::node(routine, args.iter().map(child)),
        Expr::Sequence(effects, last) => Sexp::node("do", effects.iter().chain([last]).map(child)),
        Expr::If { condition, then, otherwise } => {
            Sexp::node("if", [condition, then, otherwise].map(child))
        }
        Expr::While { condition, body } => Sexp::node("while", [condition, body].map(child)),
        Expr::For(parts) => {
            let For { counter, start, body, step, end } = &**parts;
            let (head, end) = match end {
                End::While(condition) => ("for", child(condition)),
                End::UpTo(bound) => ("for-up-to", Sexp::word(bound)),
            };
            Sexp::node(head, [Sexp::word(counter), child(start), end, child(step), child(body)])
        }
    }
}

impl FromStr for Program {
    type Err = ReadError;

    fn from_str(dump: &str) -> Result<Program, ReadError> {
        let mut program = Program { functions: Table::new(), variants: Vec::new() };
        Sexp::read_each(dump, |item| {
            match item.as_node() {
                Some(("variants", names)) => {
                    program.variants = names.iter().map(Sexp::to_string).collect()
                }
                Some((head @ ("fn" | "entry"), [name, result, params, locals, body])) => {
                    let (params, mut nodes) = (params.as_list()?, Table::new());
                    let locals =
                        params.iter().chain(locals.as_list()?).map(|scalar| scalar.parse("a type"));
                    program.functions.push(Function {
                        name: name.parse("a name")?,
                        is_entry: head == "entry",
                        arity: params.len(),
                        locals: locals.collect::<Result<_, _>>()?,
                        result: result.parse("a type")?,
                        body: read(body, &mut nodes)?,
                        nodes,
                    });
                }
                _ => return Err(format!("`{item}` is not a function")),
            }
            Ok(())
        })?;
        Ok(program)
    }
}

fn read(sexp: &Sexp, nodes: &mut Table<NodeId, Expr>) -> Result<NodeId, String> {
    let mut child = |sexp: &Sexp| read(sexp, nodes);
    let expr = match sexp.as_node() {
        None => sexp
            .parse("a local")
            .map(Expr::Get)
            .or_else(|_| sexp.parse("an expression").map(Expr::Const))?,
        Some(("set", [local, value])) => Expr::Set(local.parse("a local")?, child(value)?),
        Some(("call", [callee, args @ ..])) => Expr::Call(
            callee.parse("a function")?,
            args.iter().map(child).collect::<Result<_, _>>()?,
        ),
        Some(("do", [effects @ .., last])) => {
            Expr::Sequence(effects.iter().map(&mut child).collect::<Result<_, _>>()?, child(last)?)
        }
        Some(("if", [condition, then, otherwise])) => Expr::If {
            condition: child(condition)?,
            then: child(then)?,
            otherwise: child(otherwise)?,
        },
        Some(("while", [condition, body])) => {
            Expr::While { condition: child(condition)?, body: child(body)? }
        }
        Some((head @ ("for" | "for-up-to"), [counter, start, end, step, body])) => {
            Expr::For(Box::new(For {
                counter: counter.parse("a local")?,
                start: child(start)?,
                end: if head == "for" {
                    End::While(child(end)?)
                } else {
                    End::UpTo(end.parse("a bound")?)
                },
                step: child(step)?,
                body: child(body)?,
            }))
        }
        Some((head, [operand])) if let Ok(op) = head.parse() => Expr::Unary(op, child(operand)?),
        Some((head, [left, right])) if let Ok(op) = head.parse() => {
            Expr::Binary(op, child(left)?, child(right)?)
        }
        Some((head, [left, right, at])) if let Ok(op) = head.parse() => {
            Expr::Divide(op, child(left)?, child(right)?, at.parse("a position")?)
        }
        Some((head, args)) if let Ok(routine) = head.parse() => {
            Expr::Routine(routine, args.iter().map(child).collect::<Result<_, _>>()?)
        }
        Some(_) => return Err(format!("`{sexp}` is not an expression")),
    };
    Ok(nodes.push(expr))
}
