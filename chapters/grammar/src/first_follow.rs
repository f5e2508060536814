//! Nullable, First and Follow, each as a least fixed point.
//!
//! The sets start empty, and a rule can only add to them. So applying rules until none adds
//! anything ends, and adds just what some derivation justifies. Textbooks go round all the rules
//! each time; here a rule is revisited only if it reads a set that has grown. A set grows at most
//! once for each terminal, and a visit is one union of bit sets for each symbol of the rule.

use std::collections::BTreeSet;

use phasebook_core::support::{BitSet, Table};
use phasebook_core::theory::{
    ComputeSets, END, Grammar, Nonterminal, RuleId, Sets, Symbol, Terminal,
};

pub struct FirstFollow;

type Terminals = Table<Nonterminal, BitSet<Terminal>>;

impl ComputeSets for FirstFollow {
    fn compute(&self, grammar: &Grammar) -> Sets {
        let (nullable, first) = nullable_and_first(grammar);
        let follow = follow(grammar, &nullable, &first);
        Sets {
            nullable: nullable.iter().collect(),
            first: first.map(|set| set.iter().collect()),
            follow: follow.map(|set| set.iter().collect()),
        }
    }
}

fn nullable_and_first(grammar: &Grammar) -> (BitSet<Nonterminal>, Terminals) {
    let mut nullable = BitSet::new(grammar.nonterminals.len());
    let mut first = empty_sets(grammar);
    let readers = readers(grammar);

    let mut round: BTreeSet<_> = grammar.rules.ids().collect();
    while !round.is_empty() {
        let mut grown = BTreeSet::new();
        // Grammars are written from the top down, and First flows up.
        for &id in round.iter().rev() {
            let rule = &grammar.rules[id];
            let mut found = BitSet::new(grammar.terminals.len());
            // `all` stops at the first symbol that cannot vanish.
            let vanishes = rule.rhs.iter().all(|&symbol| match symbol {
                Symbol::Terminal(terminal) => {
                    found.insert(terminal);
                    false
                }
                Symbol::Nonterminal(inner) => {
                    found.union_with(&first[inner]);
                    nullable.contains(inner)
                }
            });
            let grew = first[rule.lhs].union_with(&found);
            if (vanishes && nullable.insert(rule.lhs)) || grew {
                grown.insert(rule.lhs);
            }
        }
        round = grown.into_iter().flat_map(|lhs| &readers[lhs]).copied().collect();
    }
    (nullable, first)
}

/// Only the start symbol's set is seeded, so the rules of an unreachable nonterminal never run.
fn follow(grammar: &Grammar, nullable: &BitSet<Nonterminal>, first: &Terminals) -> Terminals {
    let alternatives = grammar.alternatives();
    let mut follow = empty_sets(grammar);
    follow[grammar.start].insert(END);

    let mut pending = BTreeSet::from([grammar.start]);
    while let Some(lhs) = pending.pop_first() {
        for &id in &alternatives[lhs] {
            // Going right to left, `after` is what can follow the symbol in hand.
            let mut after = follow[lhs].clone();
            for &symbol in grammar.rules[id].rhs.iter().rev() {
                match symbol {
                    Symbol::Terminal(terminal) => {
                        after.clear();
                        after.insert(terminal);
                    }
                    Symbol::Nonterminal(inner) => {
                        if follow[inner].union_with(&after) {
                            pending.insert(inner);
                        }
                        if !nullable.contains(inner) {
                            after.clear();
                        }
                        after.union_with(&first[inner]);
                    }
                }
            }
        }
    }
    follow
}

/// For each nonterminal, the rules that have it on their right side, once for each time.
pub fn readers(grammar: &Grammar) -> Table<Nonterminal, Vec<RuleId>> {
    let mut readers = grammar.nonterminals.map(|_| Vec::new());
    for (id, rule) in grammar.rules.iter() {
        for used in rule.nonterminals() {
            readers[used].push(id);
        }
    }
    readers
}

fn empty_sets(grammar: &Grammar) -> Terminals {
    grammar.nonterminals.map(|_| BitSet::new(grammar.terminals.len()))
}
