//! Tokens, and the string table.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Span;
use crate::support::{Table, define_id};
use crate::text::{Malformed, require, serialize_as_text, word_enum};

define_id! {
    /// A name, as its place in the string table. Comparing two is comparing two integers.
    Symbol, "s"
}

/// The string table: each distinct name, once.
pub type Names = Table<Symbol, String>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tokens {
    /// The last one, and only that, is [`TokenKind::End`].
    pub tokens: Vec<Token>,
    pub names: Names,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum TokenKind {
    Name(Symbol),
    Number(Number),
    Keyword(Keyword),
    Digraph(Digraph),
    /// One ASCII punctuation character. Any of them may become an operator, so the lexer does not
    /// tell them apart.
    Punct(char),
    End,
}

// With a tag of one byte, the other kinds of expression fit in the rest of a number's 16 bytes.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// Digits alone, within 64 bits. The type checker makes it an `int` or a `float`.
    Whole(u64),
    /// Any other number.
    Real(f64),
}

word_enum! {
    /// `"def".parse::<Keyword>()` looks one up.
    Keyword {
        Binary = "binary",
        Def = "def",
        Else = "else",
        Enum = "enum",
        Extern = "extern",
        False = "false",
        For = "for",
        If = "if",
        In = "in",
        Pub = "pub",
        Then = "then",
        True = "true",
        Unary = "unary",
        Var = "var",
        While = "while",
    }
}

word_enum! {
    /// A token of two punctuation characters. `"<=".parse::<Digraph>()` looks one up.
    Digraph {
        Arrow = "->",
        Equal = "==",
        NotEqual = "!=",
        LessEqual = "<=",
        GreaterEqual = ">=",
        And = "&&",
        Or = "||",
    }
}

impl Tokens {
    /// Checks that there is one `End`, last, and that the string table has each name once.
    pub fn verify(&self) -> Result<(), Malformed> {
        let first_end = self.tokens.iter().position(|token| token.kind == TokenKind::End);
        let ends_well = first_end.is_some_and(|index| index + 1 == self.tokens.len());
        require!(ends_well, "the last token, and no other, must be `End`");
        for token in &self.tokens {
            if let TokenKind::Name(symbol) = token.kind {
                require!(self.names.get(symbol).is_some(), "{symbol} is not in the string table");
            }
        }
        let mut seen = std::collections::HashSet::new();
        for name in self.names.values() {
            require!(seen.insert(name), "`{name}` is in the string table twice");
        }
        Ok(())
    }

    /// [`TokenKind::describe`], with these tokens' names.
    pub fn describe(&self, kind: TokenKind) -> String {
        kind.describe(&self.names)
    }
}

impl TokenKind {
    /// A token in words, for messages: ``name `x` ``, `` `(` ``, `the end of the file`.
    pub fn describe(self, names: &Names) -> String {
        match self {
            TokenKind::Name(symbol) => {
                format!("name `{}`", names.get(symbol).map_or("?", String::as_str))
            }
            TokenKind::Number(number) => format!("number `{number}`"),
            TokenKind::Keyword(keyword) => format!("keyword `{keyword}`"),
            TokenKind::Digraph(digraph) => format!("`{digraph}`"),
            TokenKind::Punct(character) => format!("`{character}`"),
            TokenKind::End => "the end of the file".into(),
        }
    }
}

impl Number {
    pub fn as_float(self) -> f64 {
        match self {
            Number::Whole(n) => n as f64,
            Number::Real(x) => x,
        }
    }
}

impl From<char> for TokenKind {
    fn from(character: char) -> TokenKind {
        TokenKind::Punct(character)
    }
}

impl From<Keyword> for TokenKind {
    fn from(keyword: Keyword) -> TokenKind {
        TokenKind::Keyword(keyword)
    }
}

impl From<Digraph> for TokenKind {
    fn from(digraph: Digraph) -> TokenKind {
        TokenKind::Digraph(digraph)
    }
}

impl fmt::Display for Tokens {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.tokens.iter().try_for_each(|Token { kind, span }| {
            writeln!(f, "{:<12} {}", format!("{:?}", span.range()), self.describe(*kind))
        })
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Number::Whole(n) => write!(f, "{n}"),
            // `inf` would read as a name.
            Number::Real(x) if x.is_infinite() => f.write_str("1e999"),
            Number::Real(x) => write!(f, "{x:?}"),
        }
    }
}

/// The value of a number's text, once a lexer has found where it ends.
impl FromStr for Number {
    type Err = std::num::ParseFloatError;

    #[inline]
    fn from_str(text: &str) -> Result<Number, Self::Err> {
        text.parse().map(Number::Whole).or_else(|_| text.parse().map(Number::Real))
    }
}

serialize_as_text!(Number);
