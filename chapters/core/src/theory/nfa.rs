//! Nondeterministic finite automata.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Alphabet, ByteSet, Regex};
use crate::support::{Table, define_id};
use crate::text::{Malformed, ReadError, require};

/// The exercise `thompson`.
pub trait BuildNfa {
    /// Builds an automaton that accepts exactly the words that `regex` matches.
    ///
    /// It has exactly one accepting state, whose token is `Token(0)`. It grows in step with the
    /// tree: at most `4 * regex.size()` states and `8 * regex.size()` edges, which leaves room for
    /// any textbook's version of Thompson's construction. Number the states as you like.
    fn build(&self, regex: &Regex) -> Nfa;
}

define_id! {
    /// A state of a finite automaton or of an LR parser.
    State, "q"
}

define_id! {
    /// What an accepting state has recognised: the number of a scanner's rule. If a word is
    /// accepted as several tokens, the smallest wins. A lone pattern is token 0.
    Token, ""
}

/// An automaton that may have a choice of edges, and edges that read nothing.
///
/// ```
/// use phasebook_core::theory::{ByteSet, Nfa, Token};
///
/// let mut nfa = Nfa::new();
/// let (middle, end) = (nfa.add_state(), nfa.add_state());
/// nfa.add_edge(nfa.start, ByteSet::single(b'a'), middle);
/// nfa.add_epsilon(middle, end);
/// nfa.states[end].accept = Some(Token(0));
/// assert_eq!(nfa, "start q0\n q0: a->q1\n q1: ε->q2\n q2: accept=0".parse().unwrap());
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Nfa {
    pub start: State,
    pub states: Table<State, NfaState>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NfaState {
    /// Where it can go without reading.
    pub epsilon: Vec<State>,
    /// Where it can go by reading one byte of a set.
    pub edges: Vec<(ByteSet, State)>,
    pub accept: Option<Token>,
}

impl Nfa {
    /// An automaton with a start state and nothing else.
    pub fn new() -> Nfa {
        Nfa { start: State(0), states: Table::filled(1, NfaState::default()) }
    }

    pub fn add_state(&mut self) -> State {
        self.states.push(NfaState::default())
    }

    pub fn add_edge(&mut self, from: State, bytes: ByteSet, to: State) {
        self.states[from].edges.push((bytes, to));
    }

    pub fn add_epsilon(&mut self, from: State, to: State) {
        self.states[from].epsilon.push(to);
    }

    /// The bytes on the edges, grouped into letters. An edge has all of a letter's bytes or none.
    pub fn alphabet(&self) -> Alphabet {
        Alphabet::of(self.states.values().flat_map(|state| &state.edges).map(|&(bytes, _)| bytes))
    }

    /// Checks that every state that is named exists.
    pub fn verify(&self) -> Result<(), Malformed> {
        require!(self.states.get(self.start).is_some(), "its start {} is no state", self.start);
        for (from, state) in self.states.iter() {
            for &to in state.epsilon.iter().chain(state.edges.iter().map(|(_, to)| to)) {
                require!(self.states.get(to).is_some(), "{from} leads to {to}, which is no state");
            }
        }
        Ok(())
    }
}

impl Default for Nfa {
    fn default() -> Nfa {
        Nfa::new()
    }
}

impl fmt::Display for Nfa {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "start {}", self.start)?;
        for (id, state) in self.states.iter() {
            write!(f, "{id}:")?;
            state.epsilon.iter().try_for_each(|to| write!(f, " ε->{to}"))?;
            state.edges.iter().try_for_each(|(bytes, to)| write!(f, " {bytes}->{to}"))?;
            state.accept.iter().try_for_each(|token| write!(f, " accept={token}"))?;
            writeln!(f)?;
        }
        Ok(())
    }
}

impl FromStr for Nfa {
    type Err = ReadError;

    fn from_str(dump: &str) -> Result<Nfa, ReadError> {
        let mut nfa = Nfa { start: State(0), states: Table::new() };
        for (line, text) in (1..).zip(dump.lines()) {
            let next = nfa.states.next_id();
            read_line(&mut nfa, text).ok_or_else(|| ReadError {
                line,
                message: format!("expected a line like `{next}: a->q1 ε->q2 accept=0`"),
            })?;
        }
        let line = dump.lines().count();
        nfa.verify().map_err(|Malformed(message)| ReadError { line, message })?;
        Ok(nfa)
    }
}

fn read_line(nfa: &mut Nfa, line: &str) -> Option<()> {
    let mut words = line.split_whitespace();
    match words.next() {
        None => {}
        Some("start") => nfa.start = words.next()?.parse().ok()?,
        Some(name) => {
            let from = nfa.add_state();
            if name != format!("{from}:") {
                return None;
            }
            for word in words {
                match word.rsplit_once("->") {
                    Some(("ε", to)) => nfa.add_epsilon(from, to.parse().ok()?),
                    Some((bytes, to)) => nfa.add_edge(from, bytes.parse().ok()?, to.parse().ok()?),
                    None => {
                        nfa.states[from].accept = Some(word.strip_prefix("accept=")?.parse().ok()?)
                    }
                }
            }
        }
    }
    Some(())
}
