//! What can be worked out from First_k and Follow_k, in the textbook's way: by multiplying sets.

use std::collections::{BTreeMap, BTreeSet};

use phasebook_core::support::Table;
use phasebook_core::theory::{END, Grammar, LlTable, Nonterminal, RuleId, SetsK, Symbol, Word};

pub type Words = BTreeSet<Word>;

/// A strong LL(k) table: for each nonterminal and look-ahead, the rules that it predicts.
pub type Predictions = Table<Nonterminal, BTreeMap<Word, Vec<RuleId>>>;

/// Each method returns `None` once `words_left` words have been built.
pub struct Lookahead<'a> {
    pub grammar: &'a Grammar,
    pub k: usize,
    pub words_left: usize,
}

impl Lookahead<'_> {
    /// First_k of a string of symbols.
    pub fn first(&mut self, sets: &SetsK, symbols: &[Symbol]) -> Option<Words> {
        symbols.iter().try_fold(Words::from([Word::new()]), |words, &symbol| match symbol {
            Symbol::Terminal(terminal) => self.concat(words, &Words::from([vec![terminal]])),
            Symbol::Nonterminal(id) => self.concat(words, &sets.first[id]),
        })
    }

    /// What can be seen from the point `at` of a rule: its rest, then what follows its left side.
    pub fn after(&mut self, sets: &SetsK, rule: RuleId, at: usize) -> Option<Words> {
        let rule = &self.grammar.rules[rule];
        let rest = self.first(sets, &rule.rhs[at..])?;
        self.concat(rest, &sets.follow[rule.lhs])
    }

    /// Follow_k of any symbol, terminals included.
    pub fn follow(&mut self, sets: &SetsK, symbol: Symbol) -> Option<Words> {
        let mut words = Words::from_iter((symbol == self.grammar.start.into()).then(|| vec![END]));
        for (rule, at) in occurrences(self.grammar, symbol) {
            words.extend(self.after(sets, rule, at + 1)?);
        }
        Some(words)
    }

    pub fn strong_ll_table(&mut self, sets: &SetsK) -> Option<Predictions> {
        let mut table: Predictions = self.grammar.nonterminals.map(|_| BTreeMap::new());
        for (id, rule) in self.grammar.rules.iter() {
            for word in self.after(sets, id, 0)? {
                table[rule.lhs].entry(word).or_default().push(id);
            }
        }
        Some(table)
    }

    /// The sets after each round of the fixed-point iteration, from empty ones. A round computes
    /// every set from those of the round before. First settles, and then Follow begins.
    pub fn rounds(&mut self) -> Option<Vec<SetsK>> {
        let mut rounds = vec![SetsK::empty(self.grammar)];
        loop {
            let before = &rounds[rounds.len() - 1];
            let mut after = before.clone();
            for rule in self.grammar.rules.values() {
                after.first[rule.lhs].extend(self.first(before, &rule.rhs)?);
            }
            if after == *before {
                for id in self.grammar.nonterminals.ids() {
                    after.follow[id] = self.follow(before, id.into())?;
                }
            }
            if after == *before {
                return Some(rounds);
            }
            rounds.push(after);
        }
    }

    /// Each word of `left` followed by each of `right`, cut to k symbols. A word that has k already
    /// is kept even if `right` is still empty, as when the sets are worked out by hand.
    fn concat(&mut self, left: Words, right: &Words) -> Option<Words> {
        let (mut words, short): (Words, Words) = left.into_iter().partition(|w| w.len() >= self.k);
        self.words_left = self.words_left.checked_sub(short.len().saturating_mul(right.len()))?;
        for prefix in short {
            let join = |word: &Word| prefix.iter().chain(word).take(self.k).copied().collect();
            words.extend(right.iter().map(join));
        }
        Some(words)
    }
}

/// Each rule and place at which `symbol` stands on a right side.
pub fn occurrences(grammar: &Grammar, symbol: Symbol) -> impl Iterator<Item = (RuleId, usize)> {
    grammar.rules.iter().flat_map(move |(id, rule)| {
        (0..rule.rhs.len()).filter(move |&at| rule.rhs[at] == symbol).map(move |at| (id, at))
    })
}

/// An LL(1) table, with its look-aheads as words.
pub fn predictions(table: &LlTable) -> Predictions {
    table.rows.map(|row| {
        let cells = row.iter().filter(|(_, rules)| !rules.is_empty());
        cells.map(|(&next, rules)| (vec![next], rules.iter().copied().collect())).collect()
    })
}
