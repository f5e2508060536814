//! Scanning by longest match: run the DFA until it is stuck, then back up to where it last accepted.
//!
//! What was read past that point is read again, so the rules `a` and `a*b` take quadratic time on a
//! long run of `a`s. The scanners of real languages back up by a byte or two.

use phasebook_core::theory::{Dfa, Lexeme, Scan};

pub struct Scanner;

impl Scan for Scanner {
    fn scan(&self, dfa: &Dfa, input: &str) -> Vec<Lexeme> {
        let mut lexemes = Vec::new();
        let mut start = 0;
        while start < input.len() {
            let lexeme = longest_match(dfa, input.as_bytes(), start);
            start = lexeme.end;
            lexemes.push(lexeme);
        }
        lexemes
    }
}

fn longest_match(dfa: &Dfa, input: &[u8], start: usize) -> Lexeme {
    let mut best = Lexeme { token: None, start, end: start + 1 };
    let mut state = dfa.start;
    for (at, &byte) in input.iter().enumerate().skip(start) {
        let Some(next) = dfa.step(state, byte) else { break };
        state = next;
        if let Some(token) = dfa.states[state].accept {
            best = Lexeme { token: Some(token), start, end: at + 1 };
        }
    }
    best
}
