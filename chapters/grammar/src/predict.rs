//! The table-driven top-down parser, one step at a time.

use phasebook_core::theory::{END, Grammar, RuleId, Symbol, Terminal, Tree, Word};

use crate::lookahead::Predictions;

pub struct Parser<'a> {
    grammar: &'a Grammar,
    table: &'a Predictions,
    k: usize,
    /// What is still expected, with the next symbol last.
    pub stack: Vec<Symbol>,
    /// What is still to be read, ending in `END`.
    pub input: &'a [Terminal],
    /// The leftmost derivation so far.
    applied: Vec<RuleId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Move {
    /// With the number of other rules in the cell: of a conflict, the first rule is taken.
    Expand(RuleId, usize),
    Match(Terminal),
    Accept,
    /// With the look-aheads that would have done.
    Reject(Vec<Word>),
}

impl<'a> Parser<'a> {
    pub fn new(
        grammar: &'a Grammar,
        table: &'a Predictions,
        k: usize,
        input: &'a [Terminal],
    ) -> Self {
        Parser { grammar, table, k, stack: vec![grammar.start.into()], input, applied: Vec::new() }
    }

    pub fn step(&mut self) -> Move {
        let lookahead = &self.input[..self.k.min(self.input.len())];
        match self.stack.pop() {
            None if lookahead == [END] => Move::Accept,
            None => Move::Reject(vec![vec![END]]),
            Some(Symbol::Terminal(expected)) if lookahead[0] == expected => {
                self.input = if expected == END { self.input } else { &self.input[1..] };
                Move::Match(expected)
            }
            Some(Symbol::Terminal(expected)) => Move::Reject(vec![vec![expected]]),
            Some(Symbol::Nonterminal(top)) => {
                let row = &self.table[top];
                let Some([rule, others @ ..]) = row.get(lookahead).map(Vec::as_slice) else {
                    return Move::Reject(row.keys().cloned().collect());
                };
                self.stack.extend(self.grammar.rules[*rule].rhs.iter().rev());
                self.applied.push(*rule);
                Move::Expand(*rule, others.len())
            }
        }
    }

    /// The tree so far.
    pub fn tree(&self) -> Tree {
        self.subtree(self.grammar.start.into(), &mut self.applied.iter())
    }

    fn subtree(&self, symbol: Symbol, applied: &mut std::slice::Iter<RuleId>) -> Tree {
        let Some(&rule) = symbol.nonterminal().and_then(|_| applied.next()) else {
            return Tree::Leaf(symbol);
        };
        let children = self.grammar.rules[rule].rhs.iter().map(|&s| self.subtree(s, applied));
        Tree::Node(rule, children.collect())
    }
}
