//! The lexer and the parser side by side, as a pipeline: the lexer has a thread of its own, and
//! hands its tokens over in batches. It can run ahead because no token depends on the parse.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

use phasebook_core::front::ast::Program;
use phasebook_core::front::{Checked, Names, ParseText, Token, TokenKind};

use crate::OnePass;
use crate::lexer::Cursor;
use crate::parser::{self, TokenSource};

/// Enough tokens to be worth waking a thread for, and few enough to stay in the cache.
const BATCH_TOKENS: usize = 4_096;
/// The lexer waits when it is so many batches ahead.
const LEAD: usize = 8;

pub struct TwoThreads;

impl ParseText for TwoThreads {
    fn parse_text(&self, source: &str) -> Checked<Program> {
        thread::scope(|scope| {
            let (sender, batches) = sync_channel(LEAD);
            let Ok(lexer) = thread::Builder::new().spawn_scoped(scope, || lex(source, sender))
            else {
                // The system may refuse a thread, and WebAssembly has none.
                return OnePass.parse_text(source);
            };
            let mut received = Received::new(batches);
            let parsed = parser::parse_from(&mut received);
            // The lexer's errors come first, as in `OnePass`.
            lexer.join().expect("the lexer does not panic")?;
            Ok(Program { names: received.names, ..parsed? })
        })
    }
}

struct Batch {
    tokens: Vec<Token>,
    /// What has been added to the string table since the last batch.
    new_names: Vec<String>,
}

fn lex(source: &str, parser: SyncSender<Batch>) -> Checked<()> {
    let mut cursor = Cursor::new(source);
    let (mut names_sent, mut has_ended) = (0, false);
    while !has_ended {
        let mut tokens = Vec::with_capacity(BATCH_TOKENS);
        while !has_ended && tokens.len() < BATCH_TOKENS {
            has_ended = cursor.token.kind == TokenKind::End;
            tokens.push(cursor.token);
            cursor.advance();
        }
        let new_names = cursor.names.values().skip(names_sent).cloned().collect();
        names_sent = cursor.names.len();
        parser.send(Batch { tokens, new_names }).expect("the parser reads to the end");
    }
    cursor.finish().map(drop)
}

struct Received {
    batches: Receiver<Batch>,
    tokens: Vec<Token>,
    next: usize,
    names: Names,
}

impl Received {
    fn new(batches: Receiver<Batch>) -> Received {
        let mut received = Received { batches, tokens: Vec::new(), next: 0, names: Names::new() };
        received.next_batch();
        received
    }

    #[cold]
    fn next_batch(&mut self) {
        let batch = self.batches.recv().expect("the last batch has the `End`");
        batch.new_names.into_iter().for_each(|name| _ = self.names.push(name));
        (self.tokens, self.next) = (batch.tokens, 0);
    }
}

impl TokenSource for Received {
    fn peek(&self) -> &Token {
        &self.tokens[self.next]
    }

    fn advance(&mut self) {
        self.next += 1;
        if self.next == self.tokens.len() {
            self.next_batch();
        }
    }

    fn names(&self) -> &Names {
        &self.names
    }
}

#[cfg(test)]
mod tests {
    use phasebook_core::front::{Lex, Parse};

    use super::*;
    use crate::{Lexer, Parser};

    #[test]
    fn it_does_not_matter_where_a_batch_ends() {
        let endings = ["", "fresh", "f(old, fresh)", "def f(x", "enum E { A fresh }", ") 1.2.3"];
        for edge in [0, BATCH_TOKENS, (LEAD + 2) * BATCH_TOKENS] {
            for tokens_before in edge.saturating_sub(7)..=edge {
                for ending in endings {
                    let source = format!("old{}{ending}", ";".repeat(tokens_before));
                    let expected = Lexer.lex(&source).and_then(|tokens| Parser.parse(&tokens));
                    assert_eq!(
                        format!("{:?}", TwoThreads.parse_text(&source)),
                        format!("{expected:?}"),
                        "`{ending}` after {tokens_before} tokens"
                    );
                }
            }
        }
    }
}
