//! Deterministic finite automata, and scanning with them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{ByteSet, Nfa, NfaState, State, Token};
use crate::support::{Table, define_id};
use crate::text::{Malformed, ReadError, require};

/// The exercise `subset`.
pub trait BuildDfa {
    /// Builds a DFA that accepts the same words as `nfa`, each as the same token: the smallest of
    /// those that `nfa` can accept it as. The NFA may have any shape, cycles of ε-edges included.
    ///
    /// The DFA need not be minimal, and may have a state for the empty subset. Some NFAs need
    /// billions of states: stop and return `None` as soon as there are more than `max_states`.
    /// The checker's limits are never close: either every reachable subset fits, or no DFA does.
    fn build(&self, nfa: &Nfa, max_states: usize) -> Option<Dfa>;
}

/// The exercise `minimize`.
pub trait MinimizeDfa {
    /// Builds the DFA with the fewest states that accepts the same words as the same tokens.
    ///
    /// `dfa` may have states that the start cannot reach, and *dead* states, from which nothing is
    /// accepted. The result has neither, since a missing move already rejects. If no word at all is
    /// accepted, the result is a start state alone. Number the states as you like.
    fn minimize(&self, dfa: &Dfa) -> Dfa;
}

/// The exercise `scanner`.
pub trait Scan {
    /// Cuts all of `input` into lexemes, from left to right.
    ///
    /// Each is the longest non-empty prefix of the remaining bytes that `dfa` accepts, with the
    /// token that it is accepted as. If there is no such prefix, the lexeme is one byte with no
    /// token, and scanning goes on after it.
    fn scan(&self, dfa: &Dfa, input: &str) -> Vec<Lexeme>;
}

/// The bytes of the input from `start` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lexeme {
    pub token: Option<Token>,
    pub start: usize,
    pub end: usize,
}

/// An automaton with at most one move for each state and letter. A missing move rejects.
///
/// ```
/// use phasebook_core::theory::{Alphabet, ByteSet, Dfa, Letter, Token};
///
/// let mut dfa = Dfa::new(Alphabet::of([ByteSet::range(b'0', b'9')]));
/// let (start, number) = (dfa.add_state(None), dfa.add_state(Some(Token(0))));
/// dfa.states[start].next[Letter(0)] = Some(number);
/// dfa.states[number].next[Letter(0)] = Some(number);
/// assert_eq!(dfa.run(b"42"), Some(Token(0)));
/// assert_eq!(dfa, "q0: [0-9]->q1\n q1: [0-9]->q1 accept=0".parse().unwrap());
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dfa {
    pub alphabet: Alphabet,
    pub start: State,
    pub states: Table<State, DfaState>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DfaState {
    /// One entry for each letter of the alphabet.
    pub next: Table<Letter, Option<State>>,
    pub accept: Option<Token>,
}

define_id! {
    /// A group of bytes that an automaton treats alike: one column of its table.
    Letter, "l"
}

/// Sets of bytes, none empty and no two overlapping. A byte in none of them is always rejected.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Alphabet {
    pub letters: Table<Letter, ByteSet>,
}

impl Alphabet {
    /// The fewest letters from which each of `sets` can be put together.
    pub fn of(sets: impl IntoIterator<Item = ByteSet>) -> Alphabet {
        let mut letters: Vec<ByteSet> = Vec::new();
        for set in sets {
            let mut fresh = set;
            for index in 0..letters.len() {
                let (inside, outside) = (letters[index] & set, letters[index] & !set);
                fresh = fresh & !inside;
                if !inside.is_empty() && !outside.is_empty() {
                    letters[index] = inside;
                    letters.push(outside);
                }
            }
            letters.extend((!fresh.is_empty()).then_some(fresh));
        }
        letters.sort_by_key(ByteSet::first);
        Alphabet { letters: letters.into() }
    }

    /// The letter that has `byte`.
    pub fn letter(&self, byte: u8) -> Option<Letter> {
        self.letters.iter().find(|(_, bytes)| bytes.contains(byte)).map(|(letter, _)| letter)
    }

    /// The letters that share a byte with `set`.
    pub fn letters_in(&self, set: ByteSet) -> impl Iterator<Item = Letter> {
        self.letters.ids().filter(move |&letter| !(self.letters[letter] & set).is_empty())
    }
}

impl Dfa {
    /// An automaton with no states yet. The first to be added is its start.
    pub fn new(alphabet: Alphabet) -> Dfa {
        Dfa { alphabet, start: State(0), states: Table::new() }
    }

    /// Adds a state with no moves.
    pub fn add_state(&mut self, accept: Option<Token>) -> State {
        self.states.push(DfaState { next: self.alphabet.letters.map(|_| None), accept })
    }

    /// Where `state` goes on `byte`.
    pub fn step(&self, state: State, byte: u8) -> Option<State> {
        self.states[state].next[self.alphabet.letter(byte)?]
    }

    /// The token that the whole of `word` is accepted as.
    pub fn run(&self, word: &[u8]) -> Option<Token> {
        let end = word.iter().try_fold(self.start, |state, &byte| self.step(state, byte))?;
        self.states[end].accept
    }

    /// The same automaton, with one edge for each pair of states that has a move.
    pub fn to_nfa(&self) -> Nfa {
        let states = self.states.map(|state| {
            let mut edges: Vec<(ByteSet, State)> = Vec::new();
            for (&bytes, &to) in self.alphabet.letters.values().zip(state.next.values()) {
                match edges.iter_mut().find(|edge| Some(edge.1) == to) {
                    Some(edge) => edge.0 = edge.0 | bytes,
                    None => edges.extend(to.map(|to| (bytes, to))),
                }
            }
            NfaState { epsilon: Vec::new(), edges, accept: state.accept }
        });
        Nfa { start: self.start, states }
    }

    /// Checks the alphabet, that every state has an entry for each letter, and that every state
    /// that is named exists.
    pub fn verify(&self) -> Result<(), Malformed> {
        let mut seen = ByteSet::EMPTY;
        for (letter, &bytes) in self.alphabet.letters.iter() {
            require!(!bytes.is_empty(), "the letter {letter} has no bytes");
            require!((seen & bytes).is_empty(), "{} is in two letters", seen & bytes);
            seen = seen | bytes;
        }
        for (id, state) in self.states.iter() {
            let (found, letters) = (state.next.len(), self.alphabet.letters.len());
            require!(found == letters, "{id} has {found} entries for {letters} letters");
        }
        self.to_nfa().verify()
    }
}

impl fmt::Display for Dfa {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.to_nfa().fmt(f)
    }
}

impl FromStr for Dfa {
    type Err = ReadError;

    fn from_str(dump: &str) -> Result<Dfa, ReadError> {
        let nfa: Nfa = dump.parse()?;
        let mut dfa = Dfa { start: nfa.start, ..Dfa::new(nfa.alphabet()) };
        for state in nfa.states.values() {
            let id = dfa.add_state(state.accept);
            let mut has_choice = !state.epsilon.is_empty();
            for &(bytes, to) in &state.edges {
                for letter in dfa.alphabet.letters_in(bytes) {
                    has_choice |= dfa.states[id].next[letter].replace(to).is_some();
                }
            }
            if has_choice {
                let line = dump.lines().take_while(|line| !line.contains(&format!("{id}:")));
                let message = format!("{id} is not deterministic");
                return Err(ReadError { line: line.count() + 1, message });
            }
        }
        Ok(dfa)
    }
}
