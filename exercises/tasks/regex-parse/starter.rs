//! Parsing patterns: from the text of a regular expression to its tree.
//!
//! `ParseRegex` has the grammar, and `RegexErrorKind` says where each error is reported. Any tree
//! that matches the same words is right. A `ByteSet` is built with `single`, `range`, `|` and `!`.
//!
//! `Cursor` below is a start on reading the text. Change it as you like.

use phasebook_core::theory::*;

pub struct RegexParse;

impl ParseRegex for RegexParse {
    #[allow(unused_variables)]
    fn parse(&self, pattern: &str) -> Result<Regex, RegexError> {
        // Start from `Cursor { pattern: pattern.as_bytes(), at: 0 }`.
        todo!()
    }
}

#[allow(dead_code)]
struct Cursor<'a> {
    pattern: &'a [u8],
    at: usize,
}

#[allow(dead_code)]
impl Cursor<'_> {
    fn peek(&self) -> Option<u8> {
        self.pattern.get(self.at).copied()
    }

    /// Goes past `byte` if it is next.
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }
}

#[allow(dead_code)]
fn error<T>(kind: RegexErrorKind, at: usize) -> Result<T, RegexError> {
    Err(RegexError { kind, at, message: kind.to_string() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn star_binds_tighter_than_a_sequence() {
        assert_eq!(RegexParse.parse("ab*").unwrap().to_string(), "(concat a (star b))");
    }

    #[test]
    fn an_unclosed_group_is_reported_where_it_opens() {
        let error = RegexParse.parse("a(b").unwrap_err();
        assert_eq!((error.kind, error.at), (RegexErrorKind::Unclosed, 1));
    }
}
