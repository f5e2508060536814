//! A lexer for the course language, written by hand.
//!
//! Turn the text into tokens, each with its span in bytes. Put each distinct name in the string
//! table once, and report every bad number and bad character. `Lex` has the exact rules.
//!
//! `Keyword`, `Digraph` and `Number` can all be parsed from their text, as in `"<=".parse()`.
//! `phasebook emit FILE --stage tokens` shows what the reference makes of a program.

use phasebook_core::front::*;

pub struct Lexer;

impl Lex for Lexer {
    #[allow(unused_variables)]
    fn lex(&self, source: &str) -> Checked<Tokens> {
        // Collect a `Vec<Token>`, a `Names` table, and a `Vec<Diagnostic>` for the errors.
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_names_share_a_symbol() {
        let Tokens { tokens, names } = Lexer.lex("x <= x").unwrap();
        let x = TokenKind::Name(Symbol(0));
        let kinds: Vec<_> = tokens.iter().map(|token| token.kind).collect();
        assert_eq!(kinds, [x, Digraph::LessEqual.into(), x, TokenKind::End]);
        assert_eq!(names[Symbol(0)], "x");
        assert_eq!(tokens[1].span, Span::new(2, 4));
    }
}
