//! The subset construction: from an NFA to a DFA.
//!
//! `nfa.alphabet()` groups the bytes into letters that the NFA treats alike, so one byte of a
//! letter (`bytes.first()`) stands for all of it. `BuildDfa` says what the result must be like.

use phasebook_core::theory::*;

pub struct Subset;

impl BuildDfa for Subset {
    #[allow(unused_variables)]
    fn build(&self, nfa: &Nfa, max_states: usize) -> Option<Dfa> {
        // Start from `Dfa::new(nfa.alphabet())`, and use `add_state`.
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_every_choice_at_once() {
        let nfa = "q0: a->q0 a->q1 \n q1: ε->q2 \n q2: accept=0".parse().unwrap();
        let dfa = Subset.build(&nfa, 100).unwrap();
        assert_eq!((dfa.run(b""), dfa.run(b"aa")), (None, Some(Token(0))));
    }
}
