//! First and Follow sets.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Grammar, Nonterminal, Terminal};
use crate::support::Table;
use crate::text::{Malformed, commas, require};

/// The exercise `first-follow`.
pub trait ComputeSets {
    /// Computes the sets of every nonterminal `A`, where `S` is the start symbol:
    ///
    /// - `A` is *nullable* if `A ⇒* ε`.
    /// - First(`A`) has the terminal `t` if `A ⇒* t β`. It never has ε: `nullable` says that.
    /// - Follow(`A`) has `t` if `S ⇒* α A t β`, and [`END`](super::END) if `S ⇒* α A`.
    ///
    /// Every nonterminal derives some word, but `S` need not reach them all. By the definition, one
    /// that it does not reach has an empty Follow set, and its rules add to no Follow set.
    fn compute(&self, grammar: &Grammar) -> Sets;
}

/// The exercise `first-follow-k`.
pub trait ComputeSetsK {
    /// Computes the sets of every nonterminal `A` for a look-ahead of `k` ≥ 1 terminals. The
    /// *k-prefix* of a word is its first `k` symbols, or all of it if it is shorter.
    ///
    /// - First_k(`A`) has the k-prefix of each word `w` with `A ⇒* w`, the empty word included.
    /// - Follow_k(`A`) has the k-prefix of `w #` for each word `w` with `S ⇒* α A w`. So each of its
    ///   words has `k` symbols or ends in one [`END`](super::END), or both.
    ///
    /// Every nonterminal can be reached and derives some word. The sets can grow exponentially
    /// with `k`: `None` says that the work passed `max_words` words. The checker's limit is never
    /// reached, so you may ignore it.
    fn compute(&self, grammar: &Grammar, k: usize, max_words: usize) -> Option<SetsK>;
}

/// What one terminal of look-ahead can tell about each nonterminal.
///
/// ```
/// use phasebook_core::theory::{END, Grammar, Sets};
///
/// let grammar: Grammar = "S -> a".parse().unwrap();
/// let mut sets = Sets::empty(&grammar);
/// sets.first[grammar.start].extend(grammar.terminal("a"));
/// sets.follow[grammar.start].insert(END);
/// assert_eq!(sets.show(&grammar), "First(S) = {a}, Follow(S) = {#}\n");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sets {
    pub nullable: BTreeSet<Nonterminal>,
    pub first: Table<Nonterminal, BTreeSet<Terminal>>,
    pub follow: Table<Nonterminal, BTreeSet<Terminal>>,
}

/// A string of terminals.
pub type Word = Vec<Terminal>;

/// First_k and Follow_k of each nonterminal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SetsK {
    pub first: Table<Nonterminal, BTreeSet<Word>>,
    pub follow: Table<Nonterminal, BTreeSet<Word>>,
}

impl Sets {
    /// An empty set for each nonterminal.
    pub fn empty(grammar: &Grammar) -> Sets {
        let none = grammar.nonterminals.map(|_| BTreeSet::new());
        Sets { nullable: BTreeSet::new(), first: none.clone(), follow: none }
    }

    /// The same sets as words, with ε in First of each nullable nonterminal.
    pub fn to_words(&self) -> SetsK {
        let words = |set: &BTreeSet<Terminal>| set.iter().map(|&terminal| vec![terminal]).collect();
        let mut sets = SetsK { first: self.first.map(words), follow: self.follow.map(words) };
        for &nullable in &self.nullable {
            sets.first[nullable].insert(Word::new());
        }
        sets
    }

    pub fn show(&self, grammar: &Grammar) -> String {
        self.to_words().show(grammar)
    }

    /// Checks that there are two sets for each nonterminal, and that every symbol exists.
    pub fn verify(&self, grammar: &Grammar) -> Result<(), Malformed> {
        for &id in &self.nullable {
            require!(self.first.get(id).is_some(), "{id} is nullable, but has no First set");
        }
        verify_sets(grammar, [&self.first, &self.follow], |set| set.last().copied())
    }
}

impl SetsK {
    /// An empty set for each nonterminal.
    pub fn empty(grammar: &Grammar) -> SetsK {
        Sets::empty(grammar).to_words()
    }

    /// A line for each nonterminal: `First(S) = {ε, a b}, Follow(S) = {#}`.
    pub fn show(&self, grammar: &Grammar) -> String {
        let line = |(id, name)| {
            let [first, follow] = [&self.first, &self.follow].map(|s| grammar.show_set(&s[id]));
            format!("First({name}) = {first}, Follow({name}) = {follow}\n")
        };
        grammar.nonterminals.iter().map(line).collect()
    }

    /// Checks that there are two sets for each nonterminal, and that every terminal exists.
    pub fn verify(&self, grammar: &Grammar) -> Result<(), Malformed> {
        verify_sets(grammar, [&self.first, &self.follow], |set| set.iter().flatten().max().copied())
    }
}

fn verify_sets<Set>(
    grammar: &Grammar,
    tables: [&Table<Nonterminal, Set>; 2],
    largest: impl Fn(&Set) -> Option<Terminal>,
) -> Result<(), Malformed> {
    for (kind, sets) in ["First", "Follow"].into_iter().zip(tables) {
        let (found, wanted) = (sets.len(), grammar.nonterminals.len());
        require!(found == wanted, "there are {found} {kind} sets for {wanted} nonterminals");
        for terminal in sets.values().filter_map(&largest) {
            require!(grammar.has(terminal), "a {kind} set has {terminal}, which is no terminal");
        }
    }
    Ok(())
}

impl Grammar {
    /// A set of words, as `{ε, a b}`.
    pub fn show_set<'a>(&self, words: impl IntoIterator<Item = &'a Word>) -> String {
        format!("{{{}}}", commas(words.into_iter().map(|word| self.show(word))))
    }
}
