//! The LL(1) table: each rule goes under every terminal that a parser can see when it applies.

use std::collections::BTreeSet;

use phasebook_core::theory::{BuildLl1, Grammar, LlTable, Rule, Sets, Symbol, Terminal};

pub struct Ll1;

impl BuildLl1 for Ll1 {
    fn build(&self, grammar: &Grammar, sets: &Sets) -> LlTable {
        let mut table = LlTable::empty(grammar);
        for (id, rule) in grammar.rules.iter() {
            for lookahead in lookaheads(rule, sets) {
                table.insert(rule.lhs, lookahead, id);
            }
        }
        table
    }
}

/// First of the right side, and Follow of the left if the whole right side can vanish.
fn lookaheads(rule: &Rule, sets: &Sets) -> BTreeSet<Terminal> {
    let mut found = BTreeSet::new();
    for &symbol in &rule.rhs {
        match symbol {
            Symbol::Terminal(terminal) => {
                found.insert(terminal);
                return found;
            }
            Symbol::Nonterminal(inner) => {
                found.extend(&sets.first[inner]);
                if !sets.nullable.contains(&inner) {
                    return found;
                }
            }
        }
    }
    found.extend(&sets.follow[rule.lhs]);
    found
}
