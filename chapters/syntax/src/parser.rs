//! A recursive-descent parser: one function per production, and one token of look-ahead.
//!
//! Infix operators are parsed by precedence climbing, because a program can add its own. Each token
//! is taken once, so the time is linear. An error abandons its item, and parsing resumes at the next.

use phasebook_core::front::ast::{
    AnnotationId, Enum, ExprId, ExprKind, Function, FunctionName, Ident, MAX_NESTING, Program,
    Prototype, VarId, Variable,
};
use phasebook_core::front::{
    Checked, Diagnostic, Digraph, ErrorKind, Infix, Keyword, Number, Operators, Parse, Span, Token,
    TokenKind, Tokens,
};

pub struct Parser;

impl Parse for Parser {
    // program := (";" | item)*
    fn parse(&self, tokens: &Tokens) -> Checked<Program> {
        let program = Program { names: tokens.names.clone(), ..Program::default() };
        let mut parser =
            Descent { tokens, next: 0, depth: 0, operators: Operators::default(), program };
        let mut errors = Vec::new();
        while parser.peek().kind != TokenKind::End {
            if !parser.eat(';')
                && let Err(error) = parser.item()
            {
                errors.push(*error);
                parser.skip_to_next_item();
            }
        }
        if errors.is_empty() { Ok(parser.program) } else { Err(errors) }
    }
}

/// The error is boxed so that the usual result, an id, travels in registers.
type Parsed<T> = Result<T, Box<Diagnostic>>;

struct Descent<'a> {
    tokens: &'a Tokens,
    next: usize,
    depth: usize,
    operators: Operators,
    program: Program,
}

impl Descent<'_> {
    // item := "pub"? "def" prototype expression | "extern" prototype | enum | expression
    fn item(&mut self) -> Parsed<()> {
        if let TokenKind::Keyword(Keyword::Pub | Keyword::Def) = self.peek().kind {
            let is_pub = self.eat(Keyword::Pub);
            self.expect(Keyword::Def)?;
            let (prototype, body) = (self.prototype()?, self.expression()?);
            self.program.functions.push(Function { is_pub, prototype, body });
        } else if self.eat(Keyword::Extern) {
            let prototype = self.prototype()?;
            self.program.externs.push(prototype);
        } else if self.eat(Keyword::Enum) {
            let enumeration = self.enumeration()?;
            self.program.enums.push(enumeration);
        } else {
            let expression = self.expression()?;
            self.program.top_level.push(expression);
        }
        Ok(())
    }

    /// Never stalls: `item` takes any of these keywords before it can fail.
    fn skip_to_next_item(&mut self) {
        use Keyword::{Def, Enum, Extern, Pub};
        while !matches!(
            self.peek().kind,
            TokenKind::Punct(';') | TokenKind::Keyword(Pub | Def | Extern | Enum) | TokenKind::End
        ) {
            self.advance();
        }
    }

    // enum := "enum" name "{" name ("," name)* ","? "}"
    fn enumeration(&mut self) -> Parsed<Enum> {
        let name = self.name("the enum's name")?;
        self.expect('{')?;
        let mut variants = vec![self.name("a variant")?];
        while self.eat(',') && self.peek().kind != '}'.into() {
            variants.push(self.name("a variant")?);
        }
        self.expect('}')?;
        Ok(Enum { name, variants })
    }

    // prototype := function_name "(" (variable ","?)* ")" ("->" name)?
    fn prototype(&mut self) -> Parsed<Prototype> {
        let start = self.peek().span;
        let name = self.function_name()?;
        let name_span = self.span_from(start);
        let precedence = if let FunctionName::Binary(_) = name { self.eat_number() } else { None };
        self.expect('(')?;
        let mut params = Vec::new();
        while !self.eat(')') {
            params.push(self.variable("a parameter or `)`")?);
            self.eat(',');
        }
        let prototype =
            Prototype { name, name_span, params, result: self.annotation(Digraph::Arrow)? };
        self.operators.declare(&prototype, precedence)?;
        Ok(prototype)
    }

    // function_name := name | "unary" operator | "binary" operator
    fn function_name(&mut self) -> Parsed<FunctionName> {
        let name_of = if self.eat(Keyword::Unary) {
            FunctionName::Unary
        } else if self.eat(Keyword::Binary) {
            FunctionName::Binary
        } else {
            return Ok(FunctionName::Named(self.name("the function's name")?.symbol));
        };
        match self.peek().kind {
            TokenKind::Punct(operator) if Operators::can_be_named(operator) => {
                self.advance();
                Ok(name_of(operator))
            }
            _ => Err(self.unexpected("an operator of one character")),
        }
    }

    // variable := name (":" name)?
    fn variable(&mut self, wanted: &str) -> Parsed<VarId> {
        let variable = Variable { name: self.name(wanted)?, annotation: self.annotation(':')? };
        Ok(self.program.variables.push(variable))
    }

    fn annotation(&mut self, sign: impl Into<TokenKind>) -> Parsed<Option<AnnotationId>> {
        if !self.eat(sign) {
            return Ok(None);
        }
        let name = self.name("a type")?;
        Ok(Some(self.program.annotations.push(name)))
    }

    // expression := operand (infix operand)*
    fn expression(&mut self) -> Parsed<ExprId> {
        self.climb(0)
    }

    /// Parses an expression whose operators all have a binding power of `floor` or more.
    fn climb(&mut self, floor: u8) -> Parsed<ExprId> {
        let start = self.peek().span;
        let mut left = self.operand()?;
        while let Some((infix, power)) = self.operators.infix(self.peek().kind)
            && power >= floor
        {
            let operator = self.advance().span;
            infix.check(operator, &self.program[left])?;
            // A left-associative operator keeps its equals out of its right operand.
            let right_floor = if infix == Infix::Assign { power } else { power + 1 };
            let right = self.nested(|parser| parser.climb(right_floor))?;
            left = self.add(infix.node(operator, left, right), start);
        }
        Ok(left)
    }

    // operand := prefix operand | primary
    fn operand(&mut self) -> Parsed<ExprId> {
        let Some(prefix) = self.operators.prefix(self.peek().kind) else {
            return self.nested(Self::primary);
        };
        let operator = self.advance().span;
        let operand = self.nested(Self::operand)?;
        Ok(self.add(prefix.node(operator, operand), operator))
    }

    // primary := number | "true" | "false" | "(" expression ")" | named | if | for | while | var
    fn primary(&mut self) -> Parsed<ExprId> {
        let Token { kind, span } = self.advance();
        let kind = match kind {
            TokenKind::Number(number) => ExprKind::Number(number),
            TokenKind::Keyword(Keyword::True) => ExprKind::Bool(true),
            TokenKind::Keyword(Keyword::False) => ExprKind::Bool(false),
            TokenKind::Name(symbol) => self.named(Ident { symbol, span })?,
            TokenKind::Keyword(Keyword::If) => self.conditional()?,
            TokenKind::Keyword(Keyword::For) => self.for_loop()?,
            TokenKind::Keyword(Keyword::While) => {
                ExprKind::While { condition: self.expression()?, body: self.after(Keyword::In)? }
            }
            TokenKind::Keyword(Keyword::Var) => self.var()?,
            TokenKind::Punct('(') => {
                let inner = self.expression()?;
                return self.close(span).map(|()| inner);
            }
            _ => {
                // The token may start the next item, so it is put back.
                self.next -= 1;
                return Err(self.unexpected("an expression"));
            }
        };
        Ok(self.add(kind, span))
    }

    // named := name | name "." name | name "(" (expression ("," expression)*)? ")"
    fn named(&mut self, name: Ident) -> Parsed<ExprKind> {
        let open = self.peek().span;
        if self.eat('.') {
            return Ok(ExprKind::Variant { enumeration: name, variant: self.name("a variant")? });
        } else if !self.eat('(') {
            return Ok(ExprKind::Variable(name.symbol));
        }
        let mut args = Vec::new();
        if self.peek().kind != ')'.into() {
            args.push(self.expression()?);
            while self.eat(',') {
                args.push(self.expression()?);
            }
        }
        self.close(open)?;
        Ok(ExprKind::Call {
            callee: FunctionName::Named(name.symbol),
            callee_span: name.span,
            args,
        })
    }

    // if := "if" expression "then" expression "else" expression
    fn conditional(&mut self) -> Parsed<ExprKind> {
        Ok(ExprKind::If {
            condition: self.expression()?,
            then: self.after(Keyword::Then)?,
            otherwise: self.after(Keyword::Else)?,
        })
    }

    // for := "for" variable "=" expression "," expression ("," expression)? "in" expression
    fn for_loop(&mut self) -> Parsed<ExprKind> {
        Ok(ExprKind::For {
            variable: self.variable("the loop's variable")?,
            start: self.after('=')?,
            end: self.after(',')?,
            step: self.optional_after(',')?,
            body: self.after(Keyword::In)?,
        })
    }

    // var := "var" variable ("=" expression)? ("," variable ("=" expression)?)* "in" expression
    fn var(&mut self) -> Parsed<ExprKind> {
        let mut variables = Vec::new();
        while variables.is_empty() || self.eat(',') {
            variables.push((self.variable("a variable's name")?, self.optional_after('=')?));
        }
        Ok(ExprKind::Var { variables, body: self.after(Keyword::In)? })
    }

    /// `token`, then an expression.
    fn after(&mut self, token: impl Into<TokenKind>) -> Parsed<ExprId> {
        self.expect(token)?;
        self.expression()
    }

    fn optional_after(&mut self, token: char) -> Parsed<Option<ExprId>> {
        self.eat(token).then(|| self.expression()).transpose()
    }

    /// Counts a level of recursion, so that no input can exhaust the stack.
    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<ExprId>) -> Parsed<ExprId> {
        if self.depth > MAX_NESTING {
            return Err(Diagnostic::too_deep(self.peek().span).into());
        }
        let outer = self.depth;
        self.depth += 1;
        let expression = parse(self);
        self.depth = outer;
        expression
    }

    /// Adds a node that runs from `start` to the last token taken.
    fn add(&mut self, kind: ExprKind, start: Span) -> ExprId {
        let span = self.span_from(start);
        self.program.add(kind, span)
    }

    fn span_from(&self, start: Span) -> Span {
        start.to(self.tokens.tokens[self.next - 1].span)
    }

    fn name(&mut self, wanted: &str) -> Parsed<Ident> {
        match self.peek().kind {
            TokenKind::Name(symbol) => Ok(Ident { symbol, span: self.advance().span }),
            _ => Err(self.unexpected(wanted)),
        }
    }

    fn eat_number(&mut self) -> Option<Number> {
        let TokenKind::Number(number) = self.peek().kind else { return None };
        self.advance();
        Some(number)
    }

    fn close(&mut self, open: Span) -> Parsed<()> {
        self.expect(')').map_err(|error| error.label(open, "this `(` is still open").into())
    }

    fn expect(&mut self, token: impl Into<TokenKind>) -> Parsed<()> {
        let token = token.into();
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(&self.tokens.describe(token))) }
    }

    fn eat(&mut self, token: impl Into<TokenKind>) -> bool {
        let found = self.peek().kind == token.into();
        self.next += usize::from(found);
        found
    }

    fn advance(&mut self) -> Token {
        self.next += 1;
        self.tokens.tokens[self.next - 1]
    }

    fn peek(&self) -> Token {
        self.tokens.tokens[self.next]
    }

    #[cold]
    fn unexpected(&self, wanted: &str) -> Box<Diagnostic> {
        let Token { kind, span } = self.peek();
        let message = format!("expected {wanted}, found {}", self.tokens.describe(kind));
        Diagnostic::new(ErrorKind::Syntax, span, message).into()
    }
}
