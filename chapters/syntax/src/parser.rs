//! A recursive-descent parser: one function per production, and one token of look-ahead.
//!
//! Infix operators are parsed by precedence climbing, because a program can add its own. Each token
//! is taken once, so the time is linear. An error abandons its item, and parsing resumes at the next.

use phasebook_core::front::ast::{
    AnnotationId, Call, Enum, ExprId, ExprKind, For, Function, FunctionName, Ident, MAX_NESTING,
    Program, Prototype, Var, VarId, Variable, Variant,
};
use phasebook_core::front::{
    Checked, Diagnostic, Digraph, ErrorKind, Infix, Keyword, Names, Number, Operators, Parse, Span,
    Symbol, Token, TokenKind, Tokens,
};

pub struct Parser;

impl Parse for Parser {
    fn parse(&self, tokens: &Tokens) -> Checked<Program> {
        let program = parse_from(&mut Stored { tokens, next: 0 })?;
        Ok(Program { names: tokens.names.clone(), ..program })
    }
}

/// All that the parser needs of its tokens. It never looks back, so they need not be stored.
pub trait TokenSource {
    fn peek(&self) -> &Token;
    /// Never called at [`TokenKind::End`].
    fn advance(&mut self);
    fn names(&self) -> &Names;
}

// program := (";" | item)*
/// The caller fills in the tree's string table.
pub fn parse_from(tokens: &mut impl TokenSource) -> Checked<Program> {
    let (operators, program) = (Operators::default(), Program::default());
    let mut parser = Descent { tokens, last: Span::default(), depth: 0, operators, program };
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

/// The error is boxed so that the usual result, an id, travels in registers.
type Parsed<T> = Result<T, Box<Diagnostic>>;

struct Descent<'a, Source> {
    tokens: &'a mut Source,
    /// The place of the last token taken.
    last: Span,
    depth: usize,
    operators: Operators,
    program: Program,
}

impl<Source: TokenSource> Descent<'_, Source> {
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
        let name_span = start.to(self.last);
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
            let operator = self.advance();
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
        let operator = self.advance();
        let operand = self.nested(Self::operand)?;
        Ok(self.add(prefix.node(operator, operand), operator))
    }

    // primary := number | "true" | "false" | "(" expression ")" | named | if | for | while | var
    fn primary(&mut self) -> Parsed<ExprId> {
        match self.peek().kind {
            TokenKind::Number(number) => Ok(self.literal(ExprKind::Number(number))),
            TokenKind::Keyword(Keyword::True) => Ok(self.literal(ExprKind::Bool(true))),
            TokenKind::Keyword(Keyword::False) => Ok(self.literal(ExprKind::Bool(false))),
            TokenKind::Name(symbol) => self.named(symbol),
            TokenKind::Keyword(Keyword::If) => self.conditional(),
            TokenKind::Keyword(Keyword::For) => self.for_loop(),
            TokenKind::Keyword(Keyword::While) => self.while_loop(),
            TokenKind::Keyword(Keyword::Var) => self.var(),
            TokenKind::Punct('(') => {
                let open = self.advance();
                let inner = self.expression()?;
                self.close(open).map(|()| inner)
            }
            // The token is not taken, since it may start the next item.
            _ => Err(self.unexpected("an expression")),
        }
    }

    fn literal(&mut self, literal: ExprKind) -> ExprId {
        let span = self.advance();
        self.add(literal, span)
    }

    // named := name | name "." name | name arguments
    fn named(&mut self, symbol: Symbol) -> Parsed<ExprId> {
        let span = self.advance();
        if self.eat('.') {
            let (enumeration, variant) = (Ident { symbol, span }, self.name("a variant")?);
            Ok(self.add(ExprKind::Variant(Box::new(Variant { enumeration, variant })), span))
        } else if self.peek().kind == '('.into() {
            let (callee, args) = (FunctionName::Named(symbol), self.arguments()?);
            Ok(self.add(ExprKind::Call(Box::new(Call { callee, callee_span: span, args })), span))
        } else {
            Ok(self.add(ExprKind::Variable(symbol), span))
        }
    }

    // arguments := "(" (expression ("," expression)*)? ")"
    fn arguments(&mut self) -> Parsed<Vec<ExprId>> {
        let open = self.advance();
        let mut args = Vec::new();
        if self.peek().kind != ')'.into() {
            args.push(self.expression()?);
            while self.eat(',') {
                args.push(self.expression()?);
            }
        }
        self.close(open).map(|()| args)
    }

    // if := "if" expression "then" expression "else" expression
    fn conditional(&mut self) -> Parsed<ExprId> {
        let start = self.advance();
        let kind = ExprKind::If {
            condition: self.expression()?,
            then: self.after(Keyword::Then)?,
            otherwise: self.after(Keyword::Else)?,
        };
        Ok(self.add(kind, start))
    }

    // for := "for" variable "=" expression "," expression ("," expression)? "in" expression
    fn for_loop(&mut self) -> Parsed<ExprId> {
        let start = self.advance();
        let kind = ExprKind::For(Box::new(For {
            variable: self.variable("the loop's variable")?,
            start: self.after('=')?,
            end: self.after(',')?,
            step: self.optional_after(',')?,
            body: self.after(Keyword::In)?,
        }));
        Ok(self.add(kind, start))
    }

    // while := "while" expression "in" expression
    fn while_loop(&mut self) -> Parsed<ExprId> {
        let start = self.advance();
        let (condition, body) = (self.expression()?, self.after(Keyword::In)?);
        Ok(self.add(ExprKind::While { condition, body }, start))
    }

    // var := "var" variable ("=" expression)? ("," variable ("=" expression)?)* "in" expression
    fn var(&mut self) -> Parsed<ExprId> {
        let start = self.advance();
        let mut variables = Vec::new();
        while variables.is_empty() || self.eat(',') {
            variables.push((self.variable("a variable's name")?, self.optional_after('=')?));
        }
        let body = self.after(Keyword::In)?;
        Ok(self.add(ExprKind::Var(Box::new(Var { variables, body })), start))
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
        self.program.add(kind, start.to(self.last))
    }

    fn name(&mut self, wanted: &str) -> Parsed<Ident> {
        match self.peek().kind {
            TokenKind::Name(symbol) => Ok(Ident { symbol, span: self.advance() }),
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
        if self.eat(token) { Ok(()) } else { Err(self.missing(token)) }
    }

    fn eat(&mut self, token: impl Into<TokenKind>) -> bool {
        let found = self.peek().kind == token.into();
        if found {
            self.advance();
        }
        found
    }

    /// Takes a token, and gives its place.
    fn advance(&mut self) -> Span {
        self.last = self.peek().span;
        self.tokens.advance();
        self.last
    }

    fn peek(&self) -> &Token {
        self.tokens.peek()
    }

    #[cold]
    fn missing(&self, token: TokenKind) -> Box<Diagnostic> {
        self.unexpected(&token.describe(self.tokens.names()))
    }

    #[cold]
    fn unexpected(&self, wanted: &str) -> Box<Diagnostic> {
        let Token { kind, span } = *self.peek();
        let message = format!("expected {wanted}, found {}", kind.describe(self.tokens.names()));
        Diagnostic::new(ErrorKind::Syntax, span, message).into()
    }
}

struct Stored<'a> {
    tokens: &'a Tokens,
    next: usize,
}

impl TokenSource for Stored<'_> {
    fn peek(&self) -> &Token {
        &self.tokens.tokens[self.next]
    }

    fn advance(&mut self) {
        self.next += 1;
    }

    fn names(&self) -> &Names {
        &self.tokens.names
    }
}
