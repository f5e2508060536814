//! First_k and Follow_k as one problem, solved a word at a time.
//!
//! Each nonterminal `A` gets a twin `A'` that derives what can follow it: `S' -> #`, and
//! `B' -> β A'` for each rule `A -> α B β`. Follow_k(`A`) is then First_k(`A'`).
//!
//! First_k is found as a chart parser would find it. A fact says that the part of a rule before a
//! dot derives a word with a certain k-prefix, and each fact is worked on once.

use std::collections::{BTreeSet, HashSet};

use phasebook_core::support::Table;
use phasebook_core::theory::*;

pub struct FirstFollowK;

impl ComputeSetsK for FirstFollowK {
    fn compute(&self, grammar: &Grammar, k: usize, _max_words: usize) -> Option<SetsK> {
        let mut sets = first_k(&with_twins(grammar), k).into_values();
        let first = sets.by_ref().take(grammar.nonterminals.len()).collect();
        Some(SetsK { first, follow: sets.collect() })
    }
}

/// The grammar with the twins after its own nonterminals, in the same order.
fn with_twins(grammar: &Grammar) -> Grammar {
    let mut extended = grammar.clone();
    let twin = grammar.nonterminals.map(|name| extended.nonterminals.push(format!("after {name}")));
    extended.add_rule(twin[grammar.start], vec![END.into()]);
    for rule in grammar.rules.values() {
        for (place, symbol) in rule.rhs.iter().enumerate() {
            if let Some(nonterminal) = symbol.nonterminal() {
                let rest = rule.rhs[place + 1..].iter().copied();
                extended.add_rule(twin[nonterminal], rest.chain([twin[rule.lhs].into()]).collect());
            }
        }
    }
    extended
}

fn first_k(grammar: &Grammar, k: usize) -> Table<Nonterminal, BTreeSet<Word>> {
    let mut first = grammar.nonterminals.map(|_| BTreeSet::<Word>::new());
    // The facts whose dot is about to pass each nonterminal.
    let mut waiting = grammar.nonterminals.map(|_| Vec::<(Item, Word)>::new());
    let mut agenda = Agenda { k, seen: HashSet::new(), pending: Vec::new() };
    for rule in grammar.rules.ids() {
        agenda.add(Item::start(rule), &[], &[]);
    }
    while let Some((item, word)) = agenda.pending.pop() {
        // Every nonterminal derives some word, so a full prefix need not see the rest of its rule.
        match item.next(grammar).filter(|_| word.len() < k) {
            Some(Symbol::Terminal(terminal)) => agenda.add(item.advanced(), &word, &[terminal]),
            Some(Symbol::Nonterminal(next)) => {
                for suffix in &first[next] {
                    agenda.add(item.advanced(), &word, suffix);
                }
                waiting[next].push((item.advanced(), word));
            }
            None => {
                let lhs = grammar.rules[item.rule].lhs;
                if first[lhs].insert(word.clone()) {
                    for (item, prefix) in &waiting[lhs] {
                        agenda.add(*item, prefix, &word);
                    }
                }
            }
        }
    }
    first
}

struct Agenda {
    k: usize,
    seen: HashSet<(Item, Word)>,
    pending: Vec<(Item, Word)>,
}

impl Agenda {
    /// Adds the fact that `item` is reached by `prefix` and then `suffix`, if it is new.
    fn add(&mut self, item: Item, prefix: &[Terminal], suffix: &[Terminal]) {
        let word: Word = prefix.iter().chain(suffix).take(self.k).copied().collect();
        if self.seen.insert((item, word.clone())) {
            self.pending.push((item, word));
        }
    }
}
