//! Minimising a DFA by filling a table of pairs.
//!
//! A sink stands for every missing move. Two states differ if they accept different tokens, or if
//! one letter takes them to two that differ, so each new mark is spread backwards along the moves.
//! The dead states are those that do not differ from the sink. A search from the start then copies
//! one state of each live class.

use phasebook_core::support::{Id, Table};
use phasebook_core::theory::*;

pub struct Minimize;

impl MinimizeDfa for Minimize {
    fn minimize(&self, dfa: &Dfa) -> Dfa {
        let mut total = dfa.clone();
        let sink = total.add_state(None);
        let differ = differing_pairs(&total, sink);
        // A class is named by its last member, so the dead one is named by the sink.
        let class = differ.map(|row| row.ids().rfind(|&other| !row[other]).unwrap_or(sink));

        let mut minimal = Dfa::new(dfa.alphabet.clone());
        let mut copies = class.map(|_| None);
        let first = class[dfa.start];
        let start = minimal.add_state(total.states[first].accept);
        copies[first] = Some(start);
        let mut pending = vec![(first, start)];
        while let Some((original, copy)) = pending.pop() {
            for (letter, next) in total.states[original].next.iter() {
                let target = class[next.unwrap_or(sink)];
                if target != sink {
                    let to = *copies[target].get_or_insert_with(|| {
                        let to = minimal.add_state(total.states[target].accept);
                        pending.push((target, to));
                        to
                    });
                    minimal.states[copy].next[letter] = Some(to);
                }
            }
        }
        minimal
    }
}

/// For each two states, whether some word tells them apart.
fn differing_pairs(dfa: &Dfa, sink: State) -> Table<State, Table<State, bool>> {
    let mut sources = dfa.states.map(|_| dfa.alphabet.letters.map(|_| Vec::new()));
    for (from, state) in dfa.states.iter() {
        for (letter, to) in state.next.iter() {
            sources[to.unwrap_or(sink)][letter].push(from);
        }
    }

    let mut differ = dfa.states.map(|p| dfa.states.map(|q| p.accept != q.accept));
    let mut pending = Vec::new();
    for (p, row) in differ.iter() {
        pending.extend(row.ids().take(p.index()).filter(|&q| row[q]).map(|q| (p, q)));
    }
    while let Some((p, q)) = pending.pop() {
        for (into_p, into_q) in sources[p].values().zip(sources[q].values()) {
            for &a in into_p {
                for &b in into_q {
                    if !differ[a][b] {
                        differ[a][b] = true;
                        differ[b][a] = true;
                        pending.push((a, b));
                    }
                }
            }
        }
    }
    differ
}
