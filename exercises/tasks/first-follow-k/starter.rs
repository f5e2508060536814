//! First_k and Follow_k: what k terminals of look-ahead can tell a parser.
//!
//! A `Word` is a `Vec<Terminal>`. Words of First that are shorter than k stay as they are; those of
//! Follow end in `END`. `ComputeSetsK` has the exact definitions.

use phasebook_core::theory::*;

pub struct FirstFollowK;

impl ComputeSetsK for FirstFollowK {
    #[allow(unused_variables)]
    fn compute(&self, grammar: &Grammar, k: usize, max_words: usize) -> Option<SetsK> {
        // Start from `SetsK::empty(grammar)`.
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_words_to_k_symbols() {
        let grammar: Grammar = "S -> a S | b".parse().unwrap();
        let sets = FirstFollowK.compute(&grammar, 2, 1000).unwrap();
        assert_eq!(sets.show(&grammar), "First(S) = {a a, a b, b}, Follow(S) = {#}\n");
    }
}
