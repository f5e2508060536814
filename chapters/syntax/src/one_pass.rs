//! The lexer and the parser together, as a production compiler joins them: the parser asks for each
//! token when it needs it. A list of tokens would take as much memory as the tree.

use phasebook_core::front::ast::Program;
use phasebook_core::front::{Checked, Names, ParseText, Token};

use crate::lexer::Cursor;
use crate::parser::{self, TokenSource};

pub struct OnePass;

impl ParseText for OnePass {
    fn parse_text(&self, source: &str) -> Checked<Program> {
        let mut cursor = Cursor::new(source);
        let parsed = parser::parse_from(&mut cursor);
        // The lexer's errors come first: what it skipped has probably misled the parser.
        let names = cursor.finish()?;
        Ok(Program { names, ..parsed? })
    }
}

impl TokenSource for Cursor<'_> {
    fn peek(&self) -> &Token {
        &self.token
    }

    fn advance(&mut self) {
        Cursor::advance(self);
    }

    fn names(&self) -> &Names {
        &self.names
    }
}
