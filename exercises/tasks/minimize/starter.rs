//! Minimising a DFA: the fewest states that accept the same words as the same tokens.
//!
//! Any method will do: Moore's rounds, Hopcroft's worklist, or filling a table of pairs.
//! `MinimizeDfa` says what to do about unreachable and dead states.

use phasebook_core::theory::*;

pub struct Minimize;

impl MinimizeDfa for Minimize {
    #[allow(unused_variables)]
    fn minimize(&self, dfa: &Dfa) -> Dfa {
        // Start from `Dfa::new(dfa.alphabet.clone())`.
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merges_two_ends() {
        let dfa = "q0: a->q1 b->q2 \n q1: accept=0 \n q2: accept=0".parse().unwrap();
        let minimal = Minimize.minimize(&dfa);
        assert_eq!((minimal.states.len(), minimal.run(b"b")), (2, Some(Token(0))));
    }
}
