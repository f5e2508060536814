//! The subset construction: a DFA state is the set of states that the NFA could be in.
//!
//! Textbooks name a state by its whole ε-closure. Here it is named by its *kernel*, the states
//! just entered, which is smaller and lets each closure be computed once. For Thompson's automata
//! the two give the same DFA.
//!
//! Each DFA state costs the edges of its subset, but n states have 2ⁿ subsets: hence the limit.

use std::collections::BTreeMap;

use phasebook_core::support::Table;
use phasebook_core::theory::{
    Alphabet, BuildDfa, ByteSet, Dfa, DfaState, Letter, Nfa, Numbering, State,
};

pub struct Subset;

/// A few huge subsets cost as much as many small ones, so work counts against the limit too.
const WORK_PER_STATE: usize = 400;
const FREE_WORK: usize = 1_000_000;

impl BuildDfa for Subset {
    fn build(&self, nfa: &Nfa, max_states: usize) -> Option<Dfa> {
        let mut dfa = Dfa::new(nfa.alphabet());
        let letters = letters_of_labels(nfa, &dfa.alphabet);
        let mut moves = Moves::new(nfa, &dfa.alphabet, &letters);
        let mut seen = nfa.states.map(|_| false);
        let mut work_left = max_states.saturating_mul(WORK_PER_STATE).saturating_add(FREE_WORK);

        let mut kernels = Numbering::default();
        kernels.number(&[nfa.start]);
        while let Some(kernel) = kernels.get(dfa.states.next_id()) {
            let subset = closure(nfa, &kernel, &mut seen);
            let accept = subset.iter().filter_map(|&state| nfa.states[state].accept).min();
            let work = moves.gather(&subset);
            dfa.states.push(DfaState { next: moves.row(&mut kernels), accept });
            work_left = work_left.checked_sub(work)?;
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
    for &state in &subset {
        seen[state] = false;
    }
    subset
}

/// Finds a subset's moves on all the letters in one pass over its edges.
struct Moves<'a> {
    /// The NFA's edges, with letters in place of bytes.
    edges: Table<State, Vec<(&'a [Letter], State)>>,
    /// Where each letter leads from the subset in hand. All the subsets use the same lists.
    targets: Table<Letter, Vec<State>>,
}

impl<'a> Moves<'a> {
    fn new(nfa: &Nfa, alphabet: &Alphabet, letters: &'a BTreeMap<ByteSet, Vec<Letter>>) -> Self {
        let relabel = |&(bytes, to): &(ByteSet, State)| (&letters[&bytes][..], to);
        let edges = nfa.states.map(|state| state.edges.iter().map(relabel).collect());
        Moves { edges, targets: alphabet.letters.map(|_| Vec::new()) }
    }

    /// Follows the edges of `subset`. Returns the work: its states, its letters and its moves.
    fn gather(&mut self, subset: &[State]) -> usize {
        let mut work = subset.len() + self.targets.len();
        for &(letters, to) in subset.iter().flat_map(|&state| &self.edges[state]) {
            for &letter in letters {
                self.targets[letter].push(to);
            }
            work += letters.len();
        }
        work
    }

    /// Makes each letter's targets into a DFA state, and empties the lists.
    fn row(&mut self, kernels: &mut Numbering<State, State>) -> Table<Letter, Option<State>> {
        let next = |targets: &mut Vec<State>| {
            if targets.is_empty() {
                return None;
            }
            targets.sort_unstable();
            targets.dedup();
            let state = kernels.number(targets);
            targets.clear();
            Some(state)
        };
        self.targets.values_mut().map(next).collect()
    }
}

/// Many edges have the same label, so each label is split into letters only once.
fn letters_of_labels(nfa: &Nfa, alphabet: &Alphabet) -> BTreeMap<ByteSet, Vec<Letter>> {
    let mut letters = BTreeMap::new();
    for &(bytes, _) in nfa.states.values().flat_map(|state| &state.edges) {
        letters.entry(bytes).or_insert_with(|| alphabet.letters_in(bytes).collect());
    }
    letters
}
