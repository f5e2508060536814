//! The syntax tree of a regular expression.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::ByteSet;
use super::byte_set::eat;
use crate::text::{Malformed, ReadError, require, word_enum};

/// A tree may be this deep, so that a recursive walk cannot exhaust its stack.
pub const MAX_REGEX_DEPTH: usize = 250;

/// The exercise `regex-parse`.
pub trait ParseRegex {
    /// Reads a pattern in flex's syntax. Any tree that matches the same words is right.
    ///
    /// ```text
    /// alternation -> sequence ('|' sequence)*
    /// sequence    -> repetition+
    /// repetition  -> atom ('*' | '+' | '?' | '{' n '}' | '{' n ',' '}' | '{' n ',' m '}')*
    /// atom        -> '(' alternation ')' | '[' '^'? member+ ']' | '"' byte* '"' | '.' | byte
    /// member      -> byte | byte '-' byte
    /// ```
    ///
    /// - Repetitions stack: `a+?` is `(a+)?`. A quoted string is one atom: `"ab"*` is `(ab)*`.
    /// - `.` is any of the 256 bytes but a newline. `[^a]` is any byte but `a`, newline included.
    /// - A `byte` is a character or an escape. `\n`, `\t` and `\r` are as in Rust, `\x41` has two
    ///   hexadecimal digits, and `\` before punctuation or a blank is that character. Escapes
    ///   work in classes and strings too.
    /// - Outside classes and strings, `| * + ? { ( ) [ " . \` are special; `]` and `}` are not.
    /// - In a string only `"` and `\` are special. In a class, `]` is a member if it comes first
    ///   (after any `^`), and `-` is one if it comes first or last.
    ///
    /// Report the first error that a reader going left to right meets; [`RegexErrorKind`] gives
    /// each one's place. The checker's patterns are ASCII, and use nothing else of flex's syntax.
    fn parse(&self, pattern: &str) -> Result<Regex, RegexError>;
}

/// A regular expression over bytes. It prints as `(concat (star (alt a b)) c)`, and reads back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Regex {
    /// The empty word.
    Epsilon,
    /// Any one byte of the set.
    Class(ByteSet),
    /// Each part in turn. There is at least one.
    Concat(Vec<Regex>),
    /// Any one of the parts. There is at least one.
    Alt(Vec<Regex>),
    Star(Box<Regex>),
    Plus(Box<Regex>),
    Optional(Box<Regex>),
    /// From `min` to `max` times, or `min` and more if there is no `max`.
    Repeat {
        inner: Box<Regex>,
        min: u32,
        max: Option<u32>,
    },
}

/// Why a pattern was refused.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RegexError {
    pub kind: RegexErrorKind,
    /// A byte offset in the pattern.
    pub at: usize,
    /// For people. The checker does not compare it.
    pub message: String,
}

word_enum! {
    RegexErrorKind {
        /// No atom begins where one must, as in `*a`, `a|`, `(` or `()`. At that place, which may
        /// be the pattern's end.
        MissingOperand = "missing-operand",
        /// The pattern ends where a `)`, `]` or `"` should come. At the mark that opened it.
        Unclosed = "unclosed",
        /// A `)` follows a whole pattern, as in `a)`. At the `)`.
        Unopened = "unopened",
        /// A range runs backwards, as in `[z-a]`. At the start of its first byte.
        BadRange = "bad-range",
        /// A `{` after an atom is not `{n}`, `{n,}` or `{n,m}` with n ≤ m. At the `{`.
        BadCount = "bad-count",
        /// A `\` ends the pattern, or `\x` has no hexadecimal digit after it. At the `\`.
        BadEscape = "bad-escape",
        /// Anything else. The checker never expects it.
        Unsupported = "unsupported",
    }
}

impl Regex {
    pub fn byte(byte: u8) -> Regex {
        Regex::Class(ByteSet::single(byte))
    }

    /// The subtrees directly below this one.
    pub fn parts(&self) -> &[Regex] {
        match self {
            Regex::Epsilon | Regex::Class(_) => &[],
            Regex::Concat(parts) | Regex::Alt(parts) => parts,
            Regex::Star(inner)
            | Regex::Plus(inner)
            | Regex::Optional(inner)
            | Regex::Repeat { inner, .. } => std::slice::from_ref(inner),
        }
    }

    /// The number of nodes once each counted repetition is written out: `a{2,3}` as `a a a?`.
    pub fn size(&self) -> usize {
        let parts = self.parts().iter().map(Regex::size).fold(0, usize::saturating_add);
        let below = match *self {
            Regex::Repeat { min, max, .. } => {
                let copies = max.unwrap_or(min.saturating_add(1));
                parts.saturating_add(1).saturating_mul(copies as usize)
            }
            _ => parts,
        };
        below.saturating_add(1)
    }

    /// Checks that no list of parts is empty, no count runs backwards, and the tree is at most
    /// [`MAX_REGEX_DEPTH`] deep.
    pub fn verify(&self) -> Result<(), Malformed> {
        let mut pending = vec![(self, 1)];
        while let Some((regex, depth)) = pending.pop() {
            require!(depth <= MAX_REGEX_DEPTH, "it nests more than {MAX_REGEX_DEPTH} deep");
            if let Regex::Concat(parts) | Regex::Alt(parts) = regex {
                require!(!parts.is_empty(), "a `Concat` or `Alt` has no parts");
            }
            if let Regex::Repeat { min, max: Some(max), .. } = regex {
                require!(min <= max, "a `Repeat` runs from {min} down to {max}");
            }
            pending.extend(regex.parts().iter().map(|part| (part, depth + 1)));
        }
        Ok(())
    }

    /// What this node is, without its parts: `star`, `{2,3}`, `[a-z]`.
    pub fn label(&self) -> String {
        match self {
            Regex::Epsilon => "ε".into(),
            Regex::Class(set) => set.to_string(),
            Regex::Concat(_) => "concat".into(),
            Regex::Alt(_) => "alt".into(),
            Regex::Star(_) => "star".into(),
            Regex::Plus(_) => "plus".into(),
            Regex::Optional(_) => "optional".into(),
            Regex::Repeat { min, max: Some(max), .. } => format!("{{{min},{max}}}"),
            Regex::Repeat { min, max: None, .. } => format!("{{{min},}}"),
        }
    }
}

impl fmt::Display for Regex {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self, self.label().as_str()) {
            (_, bracket @ ("(" | ")")) => write!(f, "\\{bracket}"),
            (Regex::Epsilon | Regex::Class(_), leaf) => f.write_str(leaf),
            (_, label) => {
                write!(f, "({label}")?;
                self.parts().iter().try_for_each(|part| write!(f, " {part}"))?;
                f.write_str(")")
            }
        }
    }
}

impl FromStr for Regex {
    type Err = ReadError;

    fn from_str(dump: &str) -> Result<Regex, ReadError> {
        let mut rest = dump.trim_start();
        take(&mut rest, 1).filter(|_| rest.is_empty()).ok_or_else(|| ReadError {
            line: dump[..dump.len() - rest.len()].matches('\n').count() + 1,
            message: format!("expected a tree like `(star (alt a b))` at `{rest}`"),
        })
    }
}

fn take(text: &mut &str, depth: usize) -> Option<Regex> {
    let regex = if eat(text, 'ε') {
        Regex::Epsilon
    } else if eat(text, '(') {
        let (label, rest) = text.split_once(' ').filter(|_| depth < MAX_REGEX_DEPTH)?;
        *text = rest.trim_start();
        let mut parts = Vec::new();
        while !eat(text, ')') {
            parts.push(take(text, depth + 1)?);
        }
        node(label, parts)?
    } else {
        Regex::Class(ByteSet::take(text)?)
    };
    *text = text.trim_start();
    Some(regex)
}

fn node(label: &str, parts: Vec<Regex>) -> Option<Regex> {
    let only = |parts| <[Regex; 1]>::try_from(parts).ok().map(|[inner]| Box::new(inner));
    Some(match label {
        "concat" => Regex::Concat(parts),
        "alt" => Regex::Alt(parts),
        "star" => Regex::Star(only(parts)?),
        "plus" => Regex::Plus(only(parts)?),
        "optional" => Regex::Optional(only(parts)?),
        _ => {
            let (min, max) = label.strip_prefix('{')?.strip_suffix('}')?.split_once(',')?;
            let max = if max.is_empty() { None } else { Some(max.parse().ok()?) };
            Regex::Repeat { inner: only(parts)?, min: min.parse().ok()?, max }
        }
    })
}

impl fmt::Display for RegexError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} at offset {}: {}", self.kind, self.at, self.message)
    }
}

impl std::error::Error for RegexError {}
