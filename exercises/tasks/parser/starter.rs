//! A recursive-descent parser for the course language.
//!
//! `Parse` has the grammar. `Operators` is the precedence table, which grows as the program defines
//! operators; `Prefix::node` and `Infix::node` make the node for a use of one.
//!
//! Add children before their parents, with `program.add(kind, span)`. Variables and type
//! annotations go in the tables `program.variables` and `program.annotations`.
//! `phasebook emit FILE --stage ast` shows the reference's tree.

use phasebook_core::front::ast::*;
use phasebook_core::front::*;

pub struct Parser;

impl Parse for Parser {
    #[allow(unused_variables)]
    fn parse(&self, tokens: &Tokens) -> Checked<Program> {
        // Start from `Program { names: tokens.names.clone(), ..Program::default() }`.
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The tokens of a text in which each is one digit or one punctuation character.
    fn tokens(text: &str) -> Tokens {
        let kinds = text.chars().map(|c| match c.to_digit(10) {
            Some(digit) => TokenKind::Number(Number::Whole(digit.into())),
            None => TokenKind::Punct(c),
        });
        let token = |(at, kind)| Token { kind, span: Span::new(at, at + 1) };
        let tokens = kinds.chain([TokenKind::End]).enumerate().map(token).collect();
        Tokens { tokens, names: Names::new() }
    }

    #[test]
    fn products_bind_tighter_and_differences_group_to_the_left() {
        let program = Parser.parse(&tokens("1-2-3*4")).unwrap();
        assert_eq!(program.to_string(), "(- (- 1 2) (* 3 4))\n");
    }
}
