//! The short words of a grammar, by which two grammars are compared.

use std::collections::BTreeSet;

use phasebook_core::support::Table;
use phasebook_core::theory::{Grammar, Nonterminal, Symbol, Terminal, Word};
use phasebook_grammar::useless::Shortest;

/// A word is packed into a number, a byte for each terminal, so these are its limits.
pub const MAX_LENGTH: usize = 12;
pub const MAX_TERMINALS: usize = 256;
/// The most words that one enumeration builds.
const MAX_WORK: usize = 30_000_000;

/// No terminal in a rule is 0, so shorter words are smaller numbers.
type Packed = u128;

/// The words of up to `length` terminals, shortest first. Once there are more than `most`, only
/// that many and one are returned. `None` if it takes too long.
pub fn words(grammar: &Grammar, length: usize, most: usize) -> Option<Vec<Word>> {
    let shortest = Shortest::new(grammar);
    let room = room(grammar, &shortest, length);
    // With its shortest word in every set, a set that is cut short fills the start symbol's too.
    let mut sets: Table<Nonterminal, BTreeSet<Packed>> = Table::new();
    for id in grammar.nonterminals.ids() {
        let word = room[id].and_then(|room| shortest.word(&[id.into()], room));
        sets.push(
            word.iter()
                .map(|word| word.iter().fold(0, |all, t| all << 8 | Packed::from(t.0)))
                .collect(),
        );
    }
    let (mut grew, mut work) = (true, MAX_WORK);
    while std::mem::take(&mut grew) {
        for rule in grammar.rules.values().rev() {
            work = work.checked_sub(1 + rule.rhs.len())?;
            let spare = room[rule.lhs].and_then(|room| room.checked_sub(shortest.total(&rule.rhs)));
            let Some(mut longest) = spare else { continue };
            let mut prefixes = vec![0];
            for &symbol in &rule.rhs {
                longest += shortest.total(&[symbol]);
                let terminal = BTreeSet::from_iter(symbol.terminal().map(|t| Packed::from(t.0)));
                let ends = symbol.nonterminal().map_or(&terminal, |id| &sets[id]);
                for prefix in std::mem::take(&mut prefixes) {
                    let fitting =
                        ends.iter().take_while(|&&end| size(prefix) + size(end) <= longest);
                    prefixes.extend(fitting.map(|&end| prefix << (8 * size(end)) | end));
                }
                work = work.checked_sub(prefixes.len())?;
                prefixes.sort_unstable();
                prefixes.dedup();
                prefixes.truncate(most + 1);
            }
            for word in prefixes {
                grew |= sets[rule.lhs].len() <= most && sets[rule.lhs].insert(word);
            }
        }
    }
    let unpack = |word: &Packed| {
        word.to_be_bytes()
            .into_iter()
            .filter(|&byte| byte > 0)
            .map(|byte| Terminal(byte.into()))
            .collect()
    };
    Some(sets[grammar.start].iter().map(unpack).collect())
}

fn size(word: Packed) -> usize {
    (Packed::BITS - word.leading_zeros()).div_ceil(8) as usize
}

/// How long a word of each nonterminal can be and still be part of a sentence within `length`.
fn room(
    grammar: &Grammar,
    shortest: &Shortest,
    length: usize,
) -> Table<Nonterminal, Option<usize>> {
    let alternatives = grammar.alternatives();
    let mut room = grammar.nonterminals.map(|_| None);
    let mut pending = vec![(grammar.start, length)];
    while let Some((lhs, length)) = pending.pop() {
        if room[lhs] >= Some(length) {
            continue;
        }
        room[lhs] = Some(length);
        for rule in alternatives[lhs].iter().map(|&id| &grammar.rules[id]) {
            if let Some(spare) = length.checked_sub(shortest.total(&rule.rhs)) {
                pending.extend(
                    rule.nonterminals().map(|id| (id, spare + shortest.total(&[Symbol::from(id)]))),
                );
            }
        }
    }
    room
}
