//! Longest match: cutting a text into lexemes with a DFA.
//!
//! The DFA already knows which token each word is: `dfa.step(state, byte)` makes a move, and
//! `dfa.states[state].accept` is the token. `Scan` says where each lexeme ends.

use phasebook_core::theory::*;

pub struct Scanner;

impl Scan for Scanner {
    #[allow(unused_variables)]
    fn scan(&self, dfa: &Dfa, input: &str) -> Vec<Lexeme> {
        // Offsets count bytes, not characters.
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_the_longest_match() {
        let dfa = "q0: a->q1 \n q1: a->q1 accept=0".parse().unwrap();
        let expected = [
            Lexeme { token: Some(Token(0)), start: 0, end: 2 },
            Lexeme { token: None, start: 2, end: 3 },
        ];
        assert_eq!(Scanner.scan(&dfa, "aa?"), expected);
    }
}
