//! Brzozowski's method: reverse and determinise, twice.
//!
//! Reversal knows nothing of tokens, so each token's language is reversed by itself. A state of
//! the result is then named by those of the reversed subsets that it is in.

use std::collections::BTreeSet;

use phasebook_core::theory::*;

pub struct Minimize;

impl MinimizeDfa for Minimize {
    fn minimize(&self, dfa: &Dfa) -> Dfa {
        let such_that = |holds: &dyn Fn(&DfaState) -> bool| -> Vec<State> {
            dfa.states.ids().filter(|&state| holds(&dfa.states[state])).collect()
        };
        let mut reversed: Numbering<State, State> = Numbering::default();
        for token in BTreeSet::from_iter(dfa.states.values().filter_map(|state| state.accept)) {
            reversed.number(&such_that(&|state| state.accept == Some(token)));
        }
        let mut done = 0;
        while let Some(set) = reversed.get(State(done)) {
            for on in dfa.alphabet.letters.ids() {
                reversed.number(&such_that(&|s| s.next[on].is_some_and(|to| set.contains(&to))));
            }
            done += 1;
        }

        let name = |state: State| Vec::from_iter(reversed.lists().map(|set| set.contains(&state)));
        let mut minimal = Dfa::new(dfa.alphabet.clone());
        let mut names: Numbering<State, bool> = Numbering::default();
        let mut members = vec![dfa.start];
        names.number(&name(dfa.start));
        while let Some(&member) = members.get(minimal.states.len()) {
            let state = minimal.add_state(dfa.states[member].accept);
            minimal.states[state].next = dfa.states[member].next.map(|&next| {
                let to = next.filter(|&to| name(to).contains(&true))?;
                let number = names.number(&name(to));
                members.extend((names.count() > members.len()).then_some(to));
                Some(number)
            });
        }
        minimal
    }
}
