//! Running an NFA directly, by keeping the set of states that it could be in.
//!
//! A byte costs up to the size of the NFA, where a DFA takes one step. But nothing has to be built,
//! so no pattern can explode.

use phasebook_core::support::Table;
use phasebook_core::theory::{Nfa, State, Token};

use crate::subset::closure;

pub struct Simulation<'a> {
    nfa: &'a Nfa,
    seen: Table<State, bool>,
}

impl<'a> Simulation<'a> {
    pub fn new(nfa: &'a Nfa) -> Self {
        Simulation { nfa, seen: nfa.states.map(|_| false) }
    }

    /// The token that the whole of `word` is accepted as.
    pub fn run(&mut self, word: &[u8]) -> Option<Token> {
        let start = self.closure(&[self.nfa.start]);
        let end = word.iter().fold(start, |states, &byte| self.step(&states, byte));
        end.iter().filter_map(|&state| self.nfa.states[state].accept).min()
    }

    pub fn step(&mut self, states: &[State], byte: u8) -> Vec<State> {
        self.closure(&self.moves(states, byte))
    }

    /// Where one edge that has `byte` leads from `states`.
    pub fn moves(&self, states: &[State], byte: u8) -> Vec<State> {
        let edges = states.iter().flat_map(|&state| &self.nfa.states[state].edges);
        edges.filter(|(bytes, _)| bytes.contains(byte)).map(|&(_, to)| to).collect()
    }

    pub fn closure(&mut self, states: &[State]) -> Vec<State> {
        closure(self.nfa, states, &mut self.seen)
    }
}
