//! Whether two DFAs accept the same words, and the shortest word on which they differ.
//!
//! Hopcroft and Karp's method: run both at once, breadth first, and assume that the states of each
//! pair are equivalent. A union-find forest skips the pairs that follow from earlier ones, so the
//! search is almost linear.

use phasebook_core::support::Id;
use phasebook_core::theory::{Alphabet, ByteSet, Dfa, Letter, State};

/// A shortest word that the two do not accept as the same token.
pub fn difference(left: &Dfa, right: &Dfa) -> Option<Vec<u8>> {
    difference_from([(left, Some(left.start)), (right, Some(right.start))])
}

/// The same, from given states. `None` stands for the dead state.
pub fn difference_from(sides: [(&Dfa, Option<State>); 2]) -> Option<Vec<u8>> {
    let dfas = sides.map(|(dfa, _)| dfa);
    let inputs = inputs(dfas);
    let mut assumed = Forest::new(dfas);
    let start = sides.map(|(_, state)| state);
    assumed.join(start);

    let mut visits = vec![Visit { pair: start, via: None }];
    let mut done = 0;
    while let Some(&Visit { pair, via }) = visits.get(done) {
        let states = [0, 1].map(|side| pair[side].map(|state| &dfas[side].states[state]));
        let [left, right] = states.map(|state| state?.accept);
        if left != right {
            let path = std::iter::successors(via, |&(earlier, _)| visits[earlier].via);
            let mut word: Vec<u8> = path.map(|(_, byte)| byte).collect();
            word.reverse();
            return Some(word);
        }
        for &(byte, letters) in &inputs {
            let pair = [0, 1].map(|side| states[side]?.next[letters[side]?]);
            if assumed.join(pair) {
                visits.push(Visit { pair, via: Some((done, byte)) });
            }
        }
        done += 1;
    }
    None
}

/// A state of each automaton.
type Pair = [Option<State>; 2];

struct Visit {
    pair: Pair,
    /// The index of the visit that led here, and the byte on which it did.
    via: Option<(usize, u8)>,
}

/// One byte of each group that both automata treat alike, with its letter in each. Alphanumeric
/// bytes come first, so that examples use them where they can.
fn inputs(dfas: [&Dfa; 2]) -> Vec<(u8, [Option<Letter>; 2])> {
    let common = Alphabet::of(dfas.iter().flat_map(|dfa| dfa.alphabet.letters.values()).copied());
    let mut bytes: Vec<u8> = common.letters.values().copied().map(sample).collect();
    bytes.sort_by_key(|byte| !byte.is_ascii_alphanumeric());
    bytes.into_iter().map(|byte| (byte, dfas.map(|dfa| dfa.alphabet.letter(byte)))).collect()
}

/// The member of a letter that is easiest to read in an example.
pub fn sample(bytes: ByteSet) -> u8 {
    let rank =
        |b: &u8| (!b.is_ascii_lowercase(), !b.is_ascii_alphanumeric(), !b.is_ascii_graphic());
    bytes.iter().min_by_key(rank).expect("a letter has a byte")
}

/// A tree for each class of states. The nodes are the dead state, the left states, then the right.
struct Forest {
    parents: Vec<usize>,
    /// The node of each automaton's state 0.
    offsets: [usize; 2],
}

impl Forest {
    fn new([left, right]: [&Dfa; 2]) -> Forest {
        let offsets = [1, 1 + left.states.len()];
        Forest { parents: (0..offsets[1] + right.states.len()).collect(), offsets }
    }

    /// Puts both states in one class, and returns whether they were apart.
    fn join(&mut self, pair: Pair) -> bool {
        let nodes = [0, 1].map(|side| pair[side].map_or(0, |q| self.offsets[side] + q.index()));
        let [left, right] = nodes.map(|node| self.root(node));
        self.parents[left] = right;
        left != right
    }

    /// Halves the path on its way.
    fn root(&mut self, mut node: usize) -> usize {
        while self.parents[node] != node {
            self.parents[node] = self.parents[self.parents[node]];
            node = self.parents[node];
        }
        node
    }
}
