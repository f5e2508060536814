//! Useless symbols: those that take part in the derivation of no sentence.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use phasebook_core::support::{BitSet, Table};
use phasebook_core::theory::{Grammar, Nonterminal, Rule, RuleId, Symbol, Word};

use crate::first_follow::readers;

/// A grammar without its useless nonterminals and the rules that mention them.
pub struct Reduced {
    /// Its terminals are those of the original, with the same ids.
    pub grammar: Grammar,
    /// The id that each rule had in the original.
    pub origins: Table<RuleId, RuleId>,
    /// The names of the nonterminals that derive no word.
    pub unproductive: Vec<String>,
    /// The names of the others that were dropped.
    pub unreachable: Vec<String>,
}

/// Returns `None` if the language is empty. Unproductive symbols go first, since dropping their
/// rules can leave others unreachable.
pub fn reduce(grammar: &Grammar) -> Option<Reduced> {
    let shortest = Shortest::new(grammar);
    shortest.length(grammar.start.into())?;
    let is_productive = |rule: &Rule| rule.rhs.iter().all(|&s| shortest.length(s).is_some());
    let reached = reachable(grammar, is_productive);

    let (mut nonterminals, mut unproductive, mut unreachable) = (Table::new(), vec![], vec![]);
    let mut new_ids = grammar.nonterminals.map(|_| Nonterminal(0));
    for (id, name) in grammar.nonterminals.iter() {
        match shortest.length(id.into()) {
            None => unproductive.push(name.clone()),
            Some(_) if !reached.contains(id) => unreachable.push(name.clone()),
            Some(_) => new_ids[id] = nonterminals.push(name.clone()),
        }
    }
    let kept = grammar.rules.iter().filter(|(_, r)| reached.contains(r.lhs) && is_productive(r));
    let origins: Table<RuleId, RuleId> = kept.map(|(id, _)| id).collect();
    let rename = |&symbol: &Symbol| symbol.nonterminal().map_or(symbol, |n| new_ids[n].into());
    let rules = origins.map(|&id| {
        let Rule { lhs, rhs } = &grammar.rules[id];
        Rule { lhs: new_ids[*lhs], rhs: rhs.iter().map(rename).collect() }
    });
    let (terminals, start) = (grammar.terminals.clone(), new_ids[grammar.start]);
    let grammar = Grammar { terminals, nonterminals, rules, start };
    Some(Reduced { grammar, origins, unproductive, unreachable })
}

/// The nonterminals that the start symbol leads to by the rules that are `usable`.
fn reachable(grammar: &Grammar, usable: impl Fn(&Rule) -> bool) -> BitSet<Nonterminal> {
    let alternatives = grammar.alternatives();
    let mut reached = BitSet::new(grammar.nonterminals.len());
    let mut pending = vec![grammar.start];
    while let Some(next) = pending.pop() {
        if reached.insert(next) {
            let rules = alternatives[next].iter().map(|&id| &grammar.rules[id]);
            pending.extend(rules.filter(|rule| usable(rule)).flat_map(Rule::nonterminals));
        }
    }
    reached
}

/// A shortest word of each nonterminal, by Knuth's generalisation of Dijkstra's algorithm.
///
/// A rule is *ready* once all its nonterminals have their lengths, and the shortest ready rule
/// settles its left side. That takes O(n log n) time for a grammar of size n.
pub struct Shortest<'a> {
    grammar: &'a Grammar,
    /// The word's length, and the rule that its derivation begins with.
    best: Table<Nonterminal, Option<(usize, RuleId)>>,
}

impl<'a> Shortest<'a> {
    pub fn new(grammar: &'a Grammar) -> Self {
        let mut shortest = Shortest { grammar, best: grammar.nonterminals.map(|_| None) };
        let readers = readers(grammar);
        let mut unknown = grammar.rules.map(|rule| rule.nonterminals().count());
        let plain = grammar.rules.iter().filter(|&(id, _)| unknown[id] == 0);
        let mut ready =
            BinaryHeap::from_iter(plain.map(|(id, rule)| Reverse((rule.rhs.len(), id))));
        while let Some(Reverse((length, id))) = ready.pop() {
            let lhs = grammar.rules[id].lhs;
            if shortest.best[lhs].is_none() {
                shortest.best[lhs] = Some((length, id));
                for &reader in &readers[lhs] {
                    unknown[reader] -= 1;
                    if unknown[reader] == 0 {
                        ready.push(Reverse((shortest.total(&grammar.rules[reader].rhs), reader)));
                    }
                }
            }
        }
        shortest
    }

    /// The length of the shortest word of `symbol`, if it derives any.
    pub fn length(&self, symbol: Symbol) -> Option<usize> {
        symbol.nonterminal().map_or(Some(1), |id| self.best[id].map(|(length, _)| length))
    }

    /// The length of the shortest word of `symbols`: `usize::MAX` if there is none.
    pub fn total(&self, symbols: &[Symbol]) -> usize {
        let lengths = symbols.iter().map(|&symbol| self.length(symbol).unwrap_or(usize::MAX));
        lengths.fold(0, usize::saturating_add)
    }

    /// A shortest word of `symbols`, unless it is longer than `max_length`.
    pub fn word(&self, symbols: &[Symbol], max_length: usize) -> Option<Word> {
        if self.total(symbols) > max_length {
            return None;
        }
        let mut word = Word::new();
        let mut pending: Vec<Symbol> = symbols.iter().rev().copied().collect();
        while let Some(symbol) = pending.pop() {
            match symbol {
                Symbol::Terminal(terminal) => word.push(terminal),
                Symbol::Nonterminal(id) => match self.best[id]? {
                    (0, _) => {}
                    (_, rule) => pending.extend(self.grammar.rules[rule].rhs.iter().rev()),
                },
            }
        }
        Some(word)
    }
}
