//! From the parse tree to the syntax tree. This is where flat runs of operators get their shape.

use phasebook_core::front::ast::{
    AnnotationId, Call, Enum, ExprId, ExprKind, For, Function, FunctionName, Ident, Program,
    Prototype, Var, VarId, Variable, Variant,
};
use phasebook_core::front::{
    Checked, Diagnostic, ErrorKind, Infix, Operators, Span, Symbol, TokenKind,
};
use phasebook_core::support::FxHashMap;

use super::{Node, Rule};

/// The outer error describes a node whose children are not what its rule should have.
pub fn program(source: &str, items: &[Node]) -> Result<Checked<Program>, String> {
    let mut builder = Builder { source, ..Builder::default() };
    match items.iter().try_for_each(|item| builder.item(item)) {
        Ok(()) => Ok(Ok(builder.program)),
        Err(Failure::Program(error)) => Ok(Err(vec![*error])),
        Err(Failure::Grammar(complaint)) => Err(complaint),
    }
}

/// Whose fault it is.
enum Failure {
    Program(Box<Diagnostic>),
    Grammar(String),
}

type Built<T> = Result<T, Failure>;

#[derive(Default)]
struct Builder<'a> {
    source: &'a str,
    program: Program,
    symbols: FxHashMap<&'a str, Symbol>,
    operators: Operators,
    /// What is left of the run being shaped.
    run: &'a [Node],
    /// Where the last operand ended. pest's own spans may take in white space after it.
    end: u32,
}

impl<'a> Builder<'a> {
    fn item(&mut self, item: &'a Node) -> Built<()> {
        match (item.rule, &item.children[..]) {
            (Rule::definition, [public @ .., prototype, body]) if public.len() <= 1 => {
                let (prototype, body) = (self.prototype(prototype)?, self.open(body)?);
                let is_pub = !public.is_empty();
                self.program.functions.push(Function { is_pub, prototype, body });
            }
            (Rule::declaration, [prototype]) => {
                let prototype = self.prototype(prototype)?;
                self.program.externs.push(prototype);
            }
            (Rule::enumeration, [name, variants @ ..]) => {
                let enumeration =
                    Enum { name: self.name(name)?, variants: self.each(variants, Self::name)? };
                self.program.enums.push(enumeration);
            }
            (Rule::expression, run) => self.run = run,
            _ => return Err(self.misshapen(item)),
        }
        // An operator that is only a prefix ends one item and starts another, as in `f() !g()`.
        while !self.run.is_empty() {
            let expression = self.climb(0)?;
            self.program.top_level.push(expression);
        }
        Ok(())
    }

    fn prototype(&mut self, node: &'a Node) -> Built<Prototype> {
        let (head, params, result) = match (node.rule, &node.children[..]) {
            (Rule::prototype, [head, params @ .., result]) if result.rule == Rule::name => {
                (head, params, Some(result))
            }
            (Rule::prototype, [head, params @ ..]) => (head, params, None),
            _ => return Err(self.misshapen(node)),
        };
        let (name, name_span, precedence) = match (head.rule, &head.children[..]) {
            (Rule::unary, [sign]) => {
                (FunctionName::Unary(self.character(sign)?), head.span.to(sign.span), None)
            }
            (Rule::binary, [sign, precedence @ ..]) => {
                let precedence =
                    precedence.first().map(|number| self.literal(number)).transpose()?;
                (FunctionName::Binary(self.character(sign)?), head.span.to(sign.span), precedence)
            }
            _ => (FunctionName::Named(self.name(head)?.symbol), head.span, None),
        };
        let params = self.each(params, Self::variable)?;
        let prototype = Prototype { name, name_span, params, result: self.annotation(result)? };
        self.operators.declare(&prototype, precedence)?;
        Ok(prototype)
    }

    fn variable(&mut self, node: &'a Node) -> Built<VarId> {
        let (Rule::variable, [name, annotation @ ..]) = (node.rule, &node.children[..]) else {
            return Err(self.misshapen(node));
        };
        let variable =
            Variable { name: self.name(name)?, annotation: self.annotation(annotation.first())? };
        Ok(self.program.variables.push(variable))
    }

    fn annotation(&mut self, node: Option<&'a Node>) -> Built<Option<AnnotationId>> {
        let name = node.map(|node| self.name(node)).transpose()?;
        Ok(name.map(|name| self.program.annotations.push(name)))
    }

    /// An expression that nothing closes. What it cannot use is left in `self.run`.
    fn open(&mut self, node: &'a Node) -> Built<ExprId> {
        if node.rule != Rule::expression || !self.run.is_empty() {
            return Err(Failure::Grammar(format!(
                "`{}` should be an `expression` that extends as far right as it can",
                self.text(node)
            )));
        }
        self.run = &node.children;
        self.climb(0)
    }

    /// An expression that a token such as `)` or `then` closes.
    fn closed(&mut self, node: &'a Node) -> Built<ExprId> {
        let outer = std::mem::take(&mut self.run);
        let expression = self.open(node)?;
        match std::mem::replace(&mut self.run, outer) {
            [] => Ok(expression),
            [stray, ..] => Err(self.unexpected(stray, "an infix operator")),
        }
    }

    fn climb(&mut self, floor: u8) -> Built<ExprId> {
        let start = self.run.first().map_or(self.end, |first| first.span.start);
        let mut left = self.operand()?;
        while let [operator, rest @ ..] = self.run
            && let Some((infix, power)) = self.operators.infix(self.token(operator))
            && power >= floor
        {
            self.run = rest;
            infix.check(operator.span, &self.program[left])?;
            let right = self.climb(if infix == Infix::Assign { power } else { power + 1 })?;
            let span = Span { start, end: self.end };
            left = self.program.add(infix.node(operator.span, left, right), span);
        }
        Ok(left)
    }

    fn operand(&mut self) -> Built<ExprId> {
        let Some(node) = self.run.split_off_first() else {
            return Err(Failure::Grammar("an `expression` should end with an operand".into()));
        };
        self.end = node.span.end;
        let kind = match (node.rule, &node.children[..]) {
            (Rule::operator, _) => match self.operators.prefix(self.token(node)) {
                Some(prefix) => prefix.node(node.span, self.operand()?),
                None => return Err(self.unexpected(node, "an expression")),
            },
            (Rule::group, [inner]) => {
                return self.closed(inner).inspect(|_| self.end = node.span.end);
            }
            _ => self.primary(node)?,
        };
        Ok(self.program.add(kind, Span { start: node.span.start, end: self.end }))
    }

    fn primary(&mut self, node: &'a Node) -> Built<ExprKind> {
        Ok(match (node.rule, &node.children[..]) {
            (Rule::number, _) => ExprKind::Number(self.literal(node)?),
            (Rule::boolean, _) => ExprKind::Bool(self.literal(node)?),
            (Rule::name, _) => ExprKind::Variable(self.name(node)?.symbol),
            (Rule::variant, [enumeration, variant]) => ExprKind::Variant(Box::new(Variant {
                enumeration: self.name(enumeration)?,
                variant: self.name(variant)?,
            })),
            (Rule::call, [callee, args @ ..]) => ExprKind::Call(Box::new(Call {
                callee: FunctionName::Named(self.name(callee)?.symbol),
                callee_span: callee.span,
                args: self.each(args, Self::closed).inspect(|_| self.end = node.span.end)?,
            })),
            (Rule::conditional, [condition, then, otherwise]) => ExprKind::If {
                condition: self.closed(condition)?,
                then: self.closed(then)?,
                otherwise: self.open(otherwise)?,
            },
            (Rule::for_loop, [variable, start, end, step @ .., body]) if step.len() <= 1 => {
                ExprKind::For(Box::new(For {
                    variable: self.variable(variable)?,
                    start: self.closed(start)?,
                    end: self.closed(end)?,
                    step: self.each(step, Self::closed)?.pop(),
                    body: self.open(body)?,
                }))
            }
            (Rule::while_loop, [condition, body]) => {
                ExprKind::While { condition: self.closed(condition)?, body: self.open(body)? }
            }
            (Rule::var, [bindings @ .., body]) => ExprKind::Var(Box::new(Var {
                variables: self.each(bindings, Self::binding)?,
                body: self.open(body)?,
            })),
            _ => return Err(self.misshapen(node)),
        })
    }

    fn binding(&mut self, node: &'a Node) -> Built<(VarId, Option<ExprId>)> {
        match (node.rule, &node.children[..]) {
            (Rule::binding, [variable]) => Ok((self.variable(variable)?, None)),
            (Rule::binding, [variable, initial]) => {
                Ok((self.variable(variable)?, Some(self.closed(initial)?)))
            }
            _ => Err(self.misshapen(node)),
        }
    }

    fn each<T>(
        &mut self,
        nodes: &'a [Node],
        build: fn(&mut Self, &'a Node) -> Built<T>,
    ) -> Built<Vec<T>> {
        nodes.iter().map(|node| build(self, node)).collect()
    }

    fn name(&mut self, node: &'a Node) -> Built<Ident> {
        if node.rule != Rule::name {
            return Err(self.misshapen(node));
        }
        let text = self.text(node);
        let symbol =
            *self.symbols.entry(text).or_insert_with(|| self.program.names.push(text.to_owned()));
        Ok(Ident { symbol, span: node.span })
    }

    fn literal<T: std::str::FromStr>(&self, node: &Node) -> Built<T> {
        self.text(node).parse().map_err(|_| self.misshapen(node))
    }

    fn character(&self, node: &Node) -> Built<char> {
        match self.token(node) {
            TokenKind::Punct(character) => Ok(character),
            _ => Err(self.unexpected(node, "an operator of one character")),
        }
    }

    /// The token that an operator is; for any other node, one that is no operator.
    fn token(&self, node: &Node) -> TokenKind {
        let text = if node.rule == Rule::operator { self.text(node) } else { "" };
        text.parse()
            .map(TokenKind::Digraph)
            .or(text.parse().map(TokenKind::Punct))
            .unwrap_or(TokenKind::End)
    }

    fn text(&self, node: &Node) -> &'a str {
        &self.source[node.span.range()]
    }

    fn unexpected(&self, node: &Node, wanted: &str) -> Failure {
        let message = format!("expected {wanted}, found `{}`", self.text(node));
        Diagnostic::new(ErrorKind::Syntax, node.span, message).into()
    }

    fn misshapen(&self, node: &Node) -> Failure {
        let children: Vec<_> = node.children.iter().map(|child| child.rule).collect();
        Failure::Grammar(format!(
            "`{}` was parsed as `{:?}` with the children {children:?}, which cannot stand there",
            self.text(node),
            node.rule
        ))
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Failure {
        Failure::Program(error.into())
    }
}
