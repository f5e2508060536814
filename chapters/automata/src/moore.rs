//! Moore's minimisation, round by round: the method for pen and paper.
//!
//! After round n, two states share a block if no word of n letters or fewer tells them apart. A
//! round looks at every move, and may split off only one state, so the time can be quadratic.

use std::collections::BTreeMap;

use phasebook_core::support::Id;
use phasebook_core::theory::{Dfa, State};

/// Blocks of states. `None` is the dead state that a missing move leads to, if any is missing.
pub type Partition = Vec<Vec<Option<State>>>;

/// The partition after each round, up to the last that splits a block.
pub fn rounds(dfa: &Dfa) -> Vec<Partition> {
    let is_partial = dfa.states.values().any(|state| state.next.values().any(Option::is_none));
    let states: Vec<_> = dfa.states.ids().map(Some).chain(is_partial.then_some(None)).collect();
    let index = |state: Option<State>| state.map_or(dfa.states.len(), State::index);
    let mut rounds = vec![group(&states, |state| dfa.states[state?].accept)];
    loop {
        let before = &rounds[rounds.len() - 1];
        let mut block_of = vec![0; states.len()];
        for (number, block) in before.iter().enumerate() {
            for &state in block {
                block_of[index(state)] = number;
            }
        }
        // States stay together if they were together, and each letter takes them to one block.
        let after = group(&states, |state| {
            let targets = dfa.alphabet.letters.ids().map(|letter| dfa.states[state?].next[letter]);
            Vec::from_iter(targets.chain([state]).map(|state| block_of[index(state)]))
        });
        if after.len() == before.len() {
            return rounds;
        }
        rounds.push(after);
    }
}

/// A block for each key, in the order of their first members.
fn group<K: Ord>(states: &[Option<State>], key: impl Fn(Option<State>) -> K) -> Partition {
    let (mut blocks, mut numbers) = (Partition::new(), BTreeMap::new());
    for &state in states {
        let number = *numbers.entry(key(state)).or_insert(blocks.len());
        match blocks.get_mut(number) {
            Some(block) => block.push(state),
            None => blocks.push(vec![state]),
        }
    }
    blocks
}
