//! Reads a syntax tree back from its S-expressions. A dump has no spans, so all are empty.

use std::collections::HashMap;
use std::str::FromStr;

use super::{
    AnnotationId, Call, Enum, ExprId, ExprKind, For, Function, FunctionName, Ident, Program,
    Prototype, Var, VarId, Variable, Variant,
};
use crate::front::sexp::Sexp;
use crate::front::{Span, Symbol};
use crate::text::ReadError;

impl FromStr for Program {
    type Err = ReadError;

    fn from_str(dump: &str) -> Result<Program, ReadError> {
        let mut builder = Builder::default();
        Sexp::read_each(dump, |item| builder.item(item))?;
        Ok(builder.program)
    }
}

#[derive(Default)]
struct Builder {
    program: Program,
    symbols: HashMap<String, Symbol>,
}

impl Builder {
    fn item(&mut self, item: &Sexp) -> Result<(), String> {
        match item.as_node() {
            Some(("enum", [name, variants @ ..])) => {
                let mut ident =
                    |word: &Sexp| word.parse::<String>("a name").map(|word| self.ident(&word));
                let (name, variants) =
                    (ident(name)?, variants.iter().map(ident).collect::<Result<_, _>>()?);
                self.program.enums.push(Enum { name, variants });
            }
            Some(("extern", [name, params])) => {
                let prototype = self.prototype(name, params)?;
                self.program.externs.push(prototype);
            }
            Some((head @ ("def" | "pub-def"), [name, params, body])) => {
                let (prototype, body) = (self.prototype(name, params)?, self.expr(body)?);
                self.program.functions.push(Function {
                    is_pub: head == "pub-def",
                    prototype,
                    body,
                });
            }
            _ => {
                let expr = self.expr(item)?;
                self.program.top_level.push(expr);
            }
        }
        Ok(())
    }

    fn prototype(&mut self, name: &Sexp, params: &Sexp) -> Result<Prototype, String> {
        let params =
            params.as_list()?.iter().map(|param| self.variable(param)).collect::<Result<_, _>>()?;
        let (name, result) = self.annotated(name)?;
        Ok(Prototype {
            name: self.function_name(&name),
            name_span: Span::default(),
            params,
            result,
        })
    }

    fn expr(&mut self, sexp: &Sexp) -> Result<ExprId, String> {
        let kind = match sexp.as_node() {
            None => self.leaf(&sexp.parse::<String>("an expression")?),
            Some(("call", [callee, args @ ..])) => ExprKind::Call(Box::new(Call {
                callee: self.function_name(&callee.parse::<String>("a function's name")?),
                callee_span: Span::default(),
                args: args.iter().map(|arg| self.expr(arg)).collect::<Result<_, _>>()?,
            })),
            Some(("=", [target, value])) => {
                ExprKind::Assign { target: self.expr(target)?, value: self.expr(value)? }
            }
            Some(("if", [condition, then, otherwise])) => ExprKind::If {
                condition: self.expr(condition)?,
                then: self.expr(then)?,
                otherwise: self.expr(otherwise)?,
            },
            Some(("while", [condition, body])) => {
                ExprKind::While { condition: self.expr(condition)?, body: self.expr(body)? }
            }
            Some(("for", [variable, start, end, step @ .., body])) if step.len() <= 1 => {
                ExprKind::For(Box::new(For {
                    variable: self.variable(variable)?,
                    start: self.expr(start)?,
                    end: self.expr(end)?,
                    step: step.first().map(|step| self.expr(step)).transpose()?,
                    body: self.expr(body)?,
                }))
            }
            Some(("var", [variables @ .., body])) => ExprKind::Var(Box::new(Var {
                variables: variables
                    .iter()
                    .map(|pair| self.declaration(pair))
                    .collect::<Result<_, _>>()?,
                body: self.expr(body)?,
            })),
            Some((head, [operand])) if let Ok(operator) = head.parse() => {
                ExprKind::Unary(operator, self.expr(operand)?)
            }
            Some((head, [left, right])) if let Ok(operator) = head.parse() => {
                ExprKind::Binary(operator, self.expr(left)?, self.expr(right)?)
            }
            Some(_) => return Err(format!("`{sexp}` is not an expression")),
        };
        Ok(self.program.add(kind, Span::default()))
    }

    fn leaf(&mut self, word: &str) -> ExprKind {
        if let Some(number) =
            word.parse().ok().filter(|_| word.starts_with(|c: char| c.is_ascii_digit()))
        {
            ExprKind::Number(number)
        } else if let Ok(truth) = word.parse() {
            ExprKind::Bool(truth)
        } else if let Some((enumeration, variant)) = word.split_once('.') {
            ExprKind::Variant(Box::new(Variant {
                enumeration: self.ident(enumeration),
                variant: self.ident(variant),
            }))
        } else {
            ExprKind::Variable(self.ident(word).symbol)
        }
    }

    fn declaration(&mut self, pair: &Sexp) -> Result<(VarId, Option<ExprId>), String> {
        match pair.as_list()? {
            [variable] => Ok((self.variable(variable)?, None)),
            [variable, initial] => Ok((self.variable(variable)?, Some(self.expr(initial)?))),
            _ => Err(format!("`{pair}` is not a variable with its initialiser")),
        }
    }

    fn variable(&mut self, word: &Sexp) -> Result<VarId, String> {
        let (name, annotation) = self.annotated(word)?;
        let name = self.ident(&name);
        Ok(self.program.variables.push(Variable { name, annotation }))
    }

    /// Splits `n:int`. The colon of `binary:` has no type after it.
    fn annotated(&mut self, word: &Sexp) -> Result<(String, Option<AnnotationId>), String> {
        let word: String = word.parse("a name")?;
        let Some((name, type_name)) = word.rsplit_once(':').filter(|(_, after)| !after.is_empty())
        else {
            return Ok((word, None));
        };
        let type_name = self.ident(type_name);
        Ok((name.to_owned(), Some(self.program.annotations.push(type_name))))
    }

    fn function_name(&mut self, word: &str) -> FunctionName {
        let operator = |keyword| {
            let character: char = word.strip_prefix(keyword)?.parse().ok()?;
            (character.is_ascii_punctuation() && character != '_').then_some(character)
        };
        let name = operator("unary")
            .map(FunctionName::Unary)
            .or(operator("binary").map(FunctionName::Binary));
        name.unwrap_or_else(|| FunctionName::Named(self.ident(word).symbol))
    }

    fn ident(&mut self, name: &str) -> Ident {
        let entry = self.symbols.entry(name.to_owned());
        let symbol = *entry.or_insert_with(|| self.program.names.push(name.to_owned()));
        Ident { symbol, span: Span::default() }
    }
}
