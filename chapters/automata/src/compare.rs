//! Whether two DFAs accept the same words, and the shortest word on which they differ.
//!
//! Hopcroft and Karp's method: run both at once, breadth first, and assume that the states of each
//! pair are equivalent. A union-find forest skips the pairs that follow from earlier ones, so the
//! search is almost linear.

use phasebook_core::support::Id;
use phasebook_core::theory::{Alphabet, ByteSet, Dfa, State};

/// A shortest word that the two do not accept as the same token.
pub fn difference(left: &Dfa, right: &Dfa) -> Option<Vec<u8>> {
    difference_from([(left, Some(left.start)), (right, Some(right.start))])
}

/// The same, from given states. `None` stands for the dead state.
pub fn difference_from(sides: [(&Dfa, Option<State>); 2]) -> Option<Vec<u8>> {
    let dfas = sides.map(|(dfa, _)| dfa);
    let common = Alphabet::of(dfas.iter().flat_map(|dfa| dfa.alphabet.letters.values()).copied());
    let mut bytes: Vec<u8> = common.letters.values().copied().map(sample).collect();
    bytes.sort_by_key(|byte| !byte.is_ascii_alphanumeric());
    let letters: Vec<_> = bytes.iter().map(|&b| dfas.map(|dfa| dfa.alphabet.letter(b))).collect();

    // The forest has the dead state, then the left states, then the right ones.
    let offsets = [1, 1 + dfas[0].states.len()];
    let mut parents: Vec<usize> = (0..offsets[1] + dfas[1].states.len()).collect();
    let mut visits = Vec::new();
    let mut visit = |visits: &mut Vec<_>, pair: [Option<State>; 2], via: Option<(usize, u8)>| {
        let node = |side: usize| pair[side].map_or(0, |state| offsets[side] + state.index());
        let [left, right] = [0, 1].map(|side| root(&mut parents, node(side)));
        if left != right {
            parents[left] = right;
            visits.push((pair, via));
        }
    };
    visit(&mut visits, sides.map(|(_, state)| state), None);

    let mut next = 0;
    while let Some(&(pair, via)) = visits.get(next) {
        let states = [0, 1].map(|side| pair[side].map(|state| &dfas[side].states[state]));
        if states[0].and_then(|state| state.accept) != states[1].and_then(|state| state.accept) {
            let path = std::iter::successors(via, |&(earlier, _)| visits[earlier].1);
            let mut word: Vec<u8> = path.map(|(_, byte)| byte).collect();
            word.reverse();
            return Some(word);
        }
        for (&byte, letter) in bytes.iter().zip(&letters) {
            let targets = [0, 1].map(|side| states[side]?.next[letter[side]?]);
            visit(&mut visits, targets, Some((next, byte)));
        }
        next += 1;
    }
    None
}

/// The member of a letter that is easiest to read in an example.
pub fn sample(bytes: ByteSet) -> u8 {
    let rank =
        |b: &u8| (!b.is_ascii_lowercase(), !b.is_ascii_alphanumeric(), !b.is_ascii_graphic());
    bytes.iter().min_by_key(rank).expect("a letter has a byte")
}

fn root(parents: &mut [usize], mut node: usize) -> usize {
    while parents[node] != node {
        parents[node] = parents[parents[node]];
        node = parents[node];
    }
    node
}
