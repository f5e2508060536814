//! The textbook's method, as the hints give it: whole sets are multiplied, round after round.

use std::collections::BTreeSet;

use phasebook_core::theory::*;

pub struct FirstFollowK;

impl ComputeSetsK for FirstFollowK {
    fn compute(&self, grammar: &Grammar, k: usize, _: usize) -> Option<SetsK> {
        let times = |left: BTreeSet<Word>, right: &BTreeSet<Word>| -> BTreeSet<Word> {
            let pairs = left.iter().flat_map(|a| right.iter().map(move |b| a.iter().chain(b)));
            pairs.map(|word| word.take(k).copied().collect()).collect()
        };
        let mut sets = SetsK::empty(grammar);
        sets.follow[grammar.start].insert(vec![END]);
        loop {
            let old = sets.clone();
            let first = |symbols: &[Symbol]| {
                symbols.iter().fold([vec![]].into(), |words, &symbol| match symbol {
                    Symbol::Terminal(terminal) => times(words, &[vec![terminal]].into()),
                    Symbol::Nonterminal(id) => times(words, &old.first[id]),
                })
            };
            for Rule { lhs, rhs } in grammar.rules.values() {
                sets.first[*lhs].extend(first(rhs));
                for (at, symbol) in rhs.iter().enumerate() {
                    if let Symbol::Nonterminal(inner) = *symbol {
                        sets.follow[inner].extend(times(first(&rhs[at + 1..]), &old.follow[*lhs]));
                    }
                }
            }
            if sets == old {
                return Some(sets);
            }
        }
    }
}
