//! Nullable, First and Follow: what one terminal of look-ahead can tell a parser.
//!
//! For each nonterminal, find whether it can derive the empty word, which terminals its words can
//! begin with, and which can come directly after it. `ComputeSets` has the exact definitions.
//!
//! A grammar's rules are `grammar.rules.values()`, each with an `lhs` and a list of symbols `rhs`.
//! The end of the input is the terminal `END`. `println!("{grammar}")` shows what you were given.

use phasebook_core::theory::*;

pub struct FirstFollow;

impl ComputeSets for FirstFollow {
    #[allow(unused_variables)]
    fn compute(&self, grammar: &Grammar) -> Sets {
        // Start from `Sets::empty(grammar)`.
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn looks_past_a_nullable_symbol() {
        let grammar: Grammar = "S -> A b; A -> a | ε".parse().unwrap();
        assert_eq!(
            FirstFollow.compute(&grammar).show(&grammar),
            "First(S) = {b, a}, Follow(S) = {#}\nFirst(A) = {ε, a}, Follow(A) = {b}\n"
        );
    }
}
