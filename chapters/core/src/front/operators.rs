//! The operator table, which a program can extend as it is being parsed.

use super::ast::{
    BinaryOperator, Call, Expr, ExprId, ExprKind, FunctionName, Prototype, UnaryOperator,
};
use super::{Diagnostic, Digraph, ErrorKind, Number, Span, TokenKind};

const DEFAULT_PRECEDENCE: f64 = 30.0;

/// The operators in force at some point of a program.
///
/// ```
/// use phasebook_core::front::{Operators, TokenKind};
///
/// let operators = Operators::default();
/// let power = |character| operators.infix(TokenKind::Punct(character)).unwrap().1;
/// assert!(power('*') > power('+'));
/// assert_eq!(operators.infix(TokenKind::Punct('|')), None);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Operators {
    unary: Vec<char>,
    binary: Vec<(char, u8)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Prefix {
    Builtin(UnaryOperator),
    /// A call of this function.
    User(FunctionName),
}

/// Assignment groups to the right, and every other infix operator to the left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Infix {
    Builtin(BinaryOperator),
    /// A call of this function.
    User(FunctionName),
    Assign,
    /// `=` after `binary=` was defined, which [`check`](Infix::check) refuses.
    Ambiguous,
}

impl Operators {
    #[inline]
    pub fn prefix(&self, token: TokenKind) -> Option<Prefix> {
        match token {
            TokenKind::Punct(c) if self.unary.contains(&c) => {
                Some(Prefix::User(FunctionName::Unary(c)))
            }
            TokenKind::Punct('-') => Some(Prefix::Builtin(UnaryOperator::Negate)),
            TokenKind::Punct('!') => Some(Prefix::Builtin(UnaryOperator::Not)),
            _ => None,
        }
    }

    /// What `token` means between operands, and its binding power: the higher, the tighter.
    ///
    /// A power is twice the precedence, which leaves `=` a level of its own, just above a user's
    /// operator of precedence 2.
    #[inline]
    pub fn infix(&self, token: TokenKind) -> Option<(Infix, u8)> {
        use BinaryOperator::*;
        if let Some(&(c, precedence)) = self.binary.iter().find(|&&(c, _)| token == c.into()) {
            let meaning =
                if c == '=' { Infix::Ambiguous } else { Infix::User(FunctionName::Binary(c)) };
            return Some((meaning, 2 * precedence));
        }
        let (operator, precedence) = match token {
            TokenKind::Punct(':') => (Sequence, 1),
            TokenKind::Punct('=') => return Some((Infix::Assign, 2 * 2 + 1)),
            TokenKind::Digraph(Digraph::Or) => (Or, 5),
            TokenKind::Digraph(Digraph::And) => (And, 6),
            TokenKind::Digraph(Digraph::Equal) => (Equal, 9),
            TokenKind::Digraph(Digraph::NotEqual) => (NotEqual, 9),
            TokenKind::Punct('<') => (Less, 10),
            TokenKind::Punct('>') => (Greater, 10),
            TokenKind::Digraph(Digraph::LessEqual) => (LessEqual, 10),
            TokenKind::Digraph(Digraph::GreaterEqual) => (GreaterEqual, 10),
            TokenKind::Punct('+') => (Add, 20),
            TokenKind::Punct('-') => (Subtract, 20),
            TokenKind::Punct('*') => (Multiply, 40),
            TokenKind::Punct('/') => (Divide, 40),
            TokenKind::Punct('%') => (Remainder, 40),
            _ => return None,
        };
        Some((Infix::Builtin(operator), 2 * precedence))
    }

    /// Whether `character` may follow `unary` or `binary`: any punctuation but `( ) , ; .`.
    pub fn can_be_named(character: char) -> bool {
        !"(),;.".contains(character)
    }

    /// Call this after every prototype, with the number that followed the operator, if any. It adds
    /// the operator, or gives the [`ErrorKind::BadOperator`]. An ordinary function changes nothing.
    pub fn declare(
        &mut self,
        prototype: &Prototype,
        precedence: Option<Number>,
    ) -> Result<(), Diagnostic> {
        let refuse =
            |why: String| Err(Diagnostic::new(ErrorKind::BadOperator, prototype.name_span, why));
        let precedence = precedence.map_or(DEFAULT_PRECEDENCE, Number::as_float);
        match (prototype.name, prototype.params.len()) {
            (FunctionName::Named(_), _) => {}
            (FunctionName::Unary(c), 1) => {
                self.unary.retain(|&earlier| earlier != c);
                self.unary.push(c);
            }
            (FunctionName::Unary(_), n) => {
                return refuse(format!("a unary operator takes 1 parameter, not {n}"));
            }
            (FunctionName::Binary(c @ ('<' | '+' | '-' | '*')), _) => {
                return refuse(format!("the binary operator `{c}` cannot be redefined"));
            }
            (FunctionName::Binary(c), 2) if (1.0..=100.0).contains(&precedence) => {
                self.binary.retain(|&(earlier, _)| earlier != c);
                self.binary.push((c, precedence as u8));
            }
            (FunctionName::Binary(_), 2) => {
                return refuse(format!("a precedence is from 1 to 100, not {precedence}"));
            }
            (FunctionName::Binary(_), n) => {
                return refuse(format!("a binary operator takes 2 parameters, not {n}"));
            }
        }
        Ok(())
    }
}

impl Prefix {
    /// The node for a use of this operator, which stands at `operator`.
    pub fn node(self, operator: Span, operand: ExprId) -> ExprKind {
        match self {
            Prefix::Builtin(builtin) => ExprKind::Unary(builtin, operand),
            Prefix::User(callee) => call(callee, operator, vec![operand]),
        }
    }
}

impl Infix {
    /// The node for a use of this operator, which stands at `operator`.
    #[inline]
    pub fn node(self, operator: Span, left: ExprId, right: ExprId) -> ExprKind {
        match self {
            Infix::Builtin(builtin) => ExprKind::Binary(builtin, left, right),
            Infix::User(callee) => call(callee, operator, vec![left, right]),
            Infix::Assign | Infix::Ambiguous => ExprKind::Assign { target: left, value: right },
        }
    }

    /// Call this on meeting the operator, before its right operand is parsed. It gives the
    /// [`ErrorKind::BadAssignment`] or [`ErrorKind::AmbiguousAssignment`], if there is one.
    #[inline]
    pub fn check(self, operator: Span, left: &Expr) -> Result<(), Diagnostic> {
        match self {
            Infix::Assign if !matches!(left.kind, ExprKind::Variable(_)) => Err(Diagnostic::new(
                ErrorKind::BadAssignment,
                left.span,
                "only a variable can be assigned",
            )
            .help("to compare two values, write `==`")),
            Infix::Ambiguous => {
                let message = "this `=` could be an assignment, or the program's own `binary=`";
                Err(Diagnostic::new(ErrorKind::AmbiguousAssignment, operator, message)
                    .help("remove the definition of `binary=`, and compare with `==`"))
            }
            _ => Ok(()),
        }
    }
}

fn call(callee: FunctionName, callee_span: Span, args: Vec<ExprId>) -> ExprKind {
    ExprKind::Call(Box::new(Call { callee, callee_span, args }))
}
