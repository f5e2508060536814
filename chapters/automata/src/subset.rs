//! The subset construction: a DFA state is the set of states that the NFA could be in.
//!
//! Textbooks name a state by its whole ε-closure. Here it is named by its *kernel*, the states
//! just entered, which is smaller and lets each closure be computed once. For Thompson's automata
//! the two give the same DFA.

use std::collections::BTreeMap;

use phasebook_core::support::Table;
use phasebook_core::theory::{Alphabet, BuildDfa, ByteSet, Dfa, Letter, Nfa, Numbering, State};

pub struct Subset;

/// A few huge subsets cost as much as many small ones, so work counts against the limit too.
const WORK_PER_STATE: usize = 400;
const FREE_WORK: usize = 1_000_000;

impl BuildDfa for Subset {
    fn build(&self, nfa: &Nfa, max_states: usize) -> Option<Dfa> {
        let mut dfa = Dfa::new(nfa.alphabet());
        let letters_of = letters_of_labels(nfa, &dfa.alphabet);
        let edges = nfa.states.map(|state| {
            Vec::from_iter(state.edges.iter().map(|(bytes, to)| (&letters_of[bytes], *to)))
        });
        let mut budget = max_states.saturating_mul(WORK_PER_STATE).saturating_add(FREE_WORK);
        let mut seen = nfa.states.map(|_| false);
        let mut moves: Table<Letter, Vec<State>> = dfa.alphabet.letters.map(|_| Vec::new());

        let mut kernels = Numbering::default();
        kernels.number(&[nfa.start]);
        while let Some(kernel) = kernels.get(dfa.states.next_id()) {
            let subset = closure(nfa, &kernel, &mut seen);
            let from = dfa.add_state(subset.iter().filter_map(|&s| nfa.states[s].accept).min());
            for &(letters, to) in subset.iter().flat_map(|&state| &edges[state]) {
                letters.iter().for_each(|&letter| moves[letter].push(to));
            }
            let moved: usize = moves.values().map(|targets| 1 + targets.len()).sum();
            for (next, targets) in dfa.states[from].next.values_mut().zip(moves.values_mut()) {
                if !targets.is_empty() {
                    targets.sort_unstable();
                    targets.dedup();
                    *next = Some(kernels.number(targets));
                    targets.clear();
                }
            }
            budget = budget.checked_sub(subset.len() + moved)?;
            if kernels.count() > max_states {
                return None;
            }
        }
        Some(dfa)
    }
}

/// All that ε-edges lead to from `kernel`. `seen` is scratch space, all `false` before and after.
pub fn closure(nfa: &Nfa, kernel: &[State], seen: &mut Table<State, bool>) -> Vec<State> {
    let mut subset = Vec::new();
    let mut pending = kernel.to_vec();
    while let Some(state) = pending.pop() {
        if !seen[state] {
            seen[state] = true;
            subset.push(state);
            pending.extend(&nfa.states[state].epsilon);
        }
    }
    subset.iter().for_each(|&state| seen[state] = false);
    subset
}

fn letters_of_labels(nfa: &Nfa, alphabet: &Alphabet) -> BTreeMap<ByteSet, Vec<Letter>> {
    let mut letters = BTreeMap::new();
    for &(bytes, _) in nfa.states.values().flat_map(|state| &state.edges) {
        letters.entry(bytes).or_insert_with(|| alphabet.letters_in(bytes).collect());
    }
    letters
}
