//! The tables of top-down parsers.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Grammar, Nonterminal, RuleId, Sets, Terminal};
use crate::support::Table;
use crate::text::{Malformed, require};

/// The exercise `ll1`.
pub trait BuildLl1 {
    /// Builds the LL(1) table from the grammar's `sets`. The rule `A -> α` is in the cell of `A`
    /// and the terminal `t` if `α ⇒* t β`, or if `α ⇒* ε` and `t` is in Follow(`A`).
    ///
    /// The grammar need not be LL(1): a cell keeps all its rules. Every nonterminal can be reached
    /// and derives some word.
    fn build(&self, grammar: &Grammar, sets: &Sets) -> LlTable;
}

/// For each nonterminal and look-ahead, the rules that a parser could expand it by. A missing or
/// empty cell is a syntax error; one with several rules is a conflict.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LlTable {
    pub rows: Table<Nonterminal, BTreeMap<Terminal, BTreeSet<RuleId>>>,
}

impl LlTable {
    /// An empty row for each nonterminal.
    pub fn empty(grammar: &Grammar) -> LlTable {
        LlTable { rows: grammar.nonterminals.map(|_| BTreeMap::new()) }
    }

    pub fn insert(&mut self, row: Nonterminal, lookahead: Terminal, rule: RuleId) {
        self.rows[row].entry(lookahead).or_default().insert(rule);
    }

    /// Every rule of every cell, row by row.
    pub fn entries(&self) -> impl Iterator<Item = (Nonterminal, Terminal, RuleId)> {
        self.rows.iter().flat_map(|(row, cells)| {
            cells.iter().flat_map(move |(&next, rules)| rules.iter().map(move |&r| (row, next, r)))
        })
    }

    /// A line for each entry: `[S, a] S -> a S`.
    pub fn show(&self, grammar: &Grammar) -> String {
        let line = |(row, next, rule)| {
            format!("[{}, {}] {}\n", grammar.name(row), grammar.name(next), grammar.show_rule(rule))
        };
        self.entries().map(line).collect()
    }

    /// Checks that there is a row for each nonterminal, and that it has only its own rules.
    pub fn verify(&self, grammar: &Grammar) -> Result<(), Malformed> {
        let (found, wanted) = (self.rows.len(), grammar.nonterminals.len());
        require!(found == wanted, "there are {found} rows for {wanted} nonterminals");
        for (row, next, rule) in self.entries() {
            let name = grammar.name(row);
            require!(grammar.has(next), "the row of {name} has {next}, which is no terminal");
            let is_own = grammar.rules.get(rule).is_some_and(|rule| rule.lhs == row);
            require!(is_own, "the row of {name} has {rule}, which is not one of its rules");
        }
        Ok(())
    }
}
