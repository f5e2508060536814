//! The textbook's method, as the hints give it: round all the rules until nothing changes.

use std::collections::BTreeSet;

use phasebook_core::theory::*;

pub struct FirstFollow;

impl ComputeSets for FirstFollow {
    fn compute(&self, grammar: &Grammar) -> Sets {
        let mut sets = Sets::empty(grammar);
        sets.follow[grammar.start].insert(END);
        loop {
            let old = sets.clone();
            for Rule { lhs, rhs } in grammar.rules.values() {
                let (first, vanishes) = first_of(&old, rhs);
                sets.first[*lhs].extend(first);
                sets.nullable.extend(vanishes.then_some(lhs));
                for (at, symbol) in rhs.iter().enumerate().filter(|_| !old.follow[*lhs].is_empty())
                {
                    let Symbol::Nonterminal(inner) = *symbol else { continue };
                    let (first, vanishes) = first_of(&old, &rhs[at + 1..]);
                    sets.follow[inner].extend(first);
                    sets.follow[inner].extend(old.follow[*lhs].iter().filter(|_| vanishes));
                }
            }
            if sets == old {
                return sets;
            }
        }
    }
}

fn first_of(sets: &Sets, symbols: &[Symbol]) -> (BTreeSet<Terminal>, bool) {
    match *symbols {
        [] => (BTreeSet::new(), true),
        [Symbol::Terminal(terminal), ..] => ([terminal].into(), false),
        [Symbol::Nonterminal(id), ref rest @ ..] if sets.nullable.contains(&id) => {
            let (first, vanishes) = first_of(sets, rest);
            (&first | &sets.first[id], vanishes)
        }
        [Symbol::Nonterminal(id), ..] => (sets.first[id].clone(), false),
    }
}
