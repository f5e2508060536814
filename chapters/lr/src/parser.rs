//! The shift-reduce parser, one step at a time.

use phasebook_core::theory::{Action, END, Grammar, LrTable, State, Terminal, Tree};

pub struct Parser<'a> {
    grammar: &'a Grammar,
    table: &'a LrTable,
    /// The start state, then one for each tree.
    pub states: Vec<State>,
    pub trees: Vec<Tree>,
    /// What is still to be read, ending in `END`.
    pub input: &'a [Terminal],
}

impl<'a> Parser<'a> {
    pub fn new(grammar: &'a Grammar, table: &'a LrTable, input: &'a [Terminal]) -> Self {
        Parser { grammar, table, states: vec![State(0)], trees: Vec::new(), input }
    }

    pub fn state(&self) -> State {
        self.states[self.states.len() - 1]
    }

    /// Takes the next action, or returns `None` at a syntax error. In a conflict it does as yacc
    /// does: it shifts if it can, and otherwise reduces by the earliest rule.
    pub fn step(&mut self) -> Option<Action> {
        let lookahead = self.input[0];
        let action = *self.table.rows[self.state()].cell(lookahead).first()?;
        match action {
            Action::Accept => {}
            Action::Shift(to) => {
                self.states.push(to);
                self.trees.push(Tree::Leaf(lookahead.into()));
                self.input = if lookahead == END { self.input } else { &self.input[1..] };
            }
            Action::Reduce(id) => {
                let rule = &self.grammar.rules[id];
                let kept = self.trees.len().checked_sub(rule.rhs.len())?;
                let gotos = &self.table.rows[self.states[kept]].gotos;
                let &(_, to) = gotos.iter().find(|goto| goto.0 == rule.lhs)?;
                let children = self.trees.split_off(kept);
                self.trees.push(Tree::Node(id, children));
                self.states.truncate(kept + 1);
                self.states.push(to);
            }
        }
        Some(action)
    }
}
