//! Thompson's construction: a fragment of NFA for each node of the tree, in linear time.
//!
//! A fragment is built onward from a given state, and returns the state where it ends. It adds no
//! edge into the first and none out of the last, so two fragments can share a state, and no path
//! can leak from one back into the other.

use phasebook_core::theory::{BuildNfa, Nfa, Regex, State, Token};

pub struct Thompson;

impl BuildNfa for Thompson {
    fn build(&self, regex: &Regex) -> Nfa {
        let mut nfa = Nfa::new();
        let start = nfa.start;
        let end = fragment(&mut nfa, regex, start);
        nfa.states[end].accept = Some(Token(0));
        nfa
    }
}

fn fragment(nfa: &mut Nfa, regex: &Regex, from: State) -> State {
    match regex {
        Regex::Epsilon => after(nfa, &[from]),
        Regex::Class(bytes) => {
            let to = nfa.add_state();
            nfa.add_edge(from, *bytes, to);
            to
        }
        Regex::Concat(parts) => parts.iter().fold(from, |at, part| fragment(nfa, part, at)),
        Regex::Alt(parts) => {
            let ends: Vec<State> = parts.iter().map(|part| branch(nfa, part, from).1).collect();
            after(nfa, &ends)
        }
        Regex::Star(inner) => star(nfa, inner, from),
        Regex::Plus(inner) => {
            let (first, last) = branch(nfa, inner, from);
            nfa.add_epsilon(last, first);
            after(nfa, &[last])
        }
        Regex::Optional(inner) => at_most(nfa, inner, 1, from),
        Regex::Repeat { inner, min, max } => {
            let required = (0..*min).fold(from, |at, _| fragment(nfa, inner, at));
            match max {
                Some(max) => at_most(nfa, inner, max - min, required),
                None => star(nfa, inner, required),
            }
        }
    }
}

fn star(nfa: &mut Nfa, inner: &Regex, from: State) -> State {
    let (first, last) = branch(nfa, inner, from);
    nfa.add_epsilon(last, first);
    after(nfa, &[from, last])
}

/// Each copy can be the last. Jumping straight to the end keeps the ε-closures small.
fn at_most(nfa: &mut Nfa, inner: &Regex, copies: u32, from: State) -> State {
    let mut ends = vec![from];
    let mut at = from;
    for _ in 0..copies {
        (_, at) = branch(nfa, inner, at);
        ends.push(at);
    }
    after(nfa, &ends)
}

/// A fragment with a first state of its own, which an ε-edge leads to. Returns both its ends.
fn branch(nfa: &mut Nfa, regex: &Regex, from: State) -> (State, State) {
    let first = after(nfa, &[from]);
    (first, fragment(nfa, regex, first))
}

/// A new state, with an ε-edge from each of `states`.
fn after(nfa: &mut Nfa, states: &[State]) -> State {
    let new = nfa.add_state();
    for &state in states {
        nfa.add_epsilon(state, new);
    }
    new
}
