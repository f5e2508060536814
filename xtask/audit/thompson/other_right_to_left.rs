//! Thompson's construction, from right to left.
//!
//! The accepting state is made first. Each expression is then built in front of the state that
//! follows it, and gives back the state to enter it by. So a concatenation needs no ε-edges, and
//! the start is known only at the end.

use phasebook_core::theory::*;

pub struct Thompson;

impl BuildNfa for Thompson {
    fn build(&self, regex: &Regex) -> Nfa {
        let mut nfa = Nfa::new();
        let end = nfa.start;
        nfa.states[end].accept = Some(Token(0));
        nfa.start = prepend(&mut nfa, regex, end);
        nfa
    }
}

/// A state that reaches `next` by the words of `regex`. No edge out of `next` is added.
fn prepend(nfa: &mut Nfa, regex: &Regex, next: State) -> State {
    match regex {
        Regex::Epsilon => next,
        Regex::Class(bytes) => {
            let state = nfa.add_state();
            nfa.add_edge(state, *bytes, next);
            state
        }
        Regex::Concat(parts) => parts.iter().rfold(next, |rest, part| prepend(nfa, part, rest)),
        Regex::Alt(parts) => {
            let entries = parts.iter().map(|part| prepend(nfa, part, next)).collect();
            fork(nfa, entries)
        }
        Regex::Star(inner) => cycle(nfa, inner, next).choice,
        Regex::Plus(inner) => cycle(nfa, inner, next).body,
        Regex::Optional(inner) => at_most(nfa, inner, 1, next),
        Regex::Repeat { inner, min, max } => {
            let tail = match max {
                Some(max) => at_most(nfa, inner, max - min, next),
                None => cycle(nfa, inner, next).choice,
            };
            (0..*min).fold(tail, |rest, _| prepend(nfa, inner, rest))
        }
    }
}

/// The two ways into a loop.
struct Cycle {
    /// Makes one pass first.
    body: State,
    /// May leave at once.
    choice: State,
}

fn cycle(nfa: &mut Nfa, inner: &Regex, next: State) -> Cycle {
    let choice = fork(nfa, vec![next]);
    let body = prepend(nfa, inner, choice);
    nfa.add_epsilon(choice, body);
    Cycle { body, choice }
}

/// Up to `count` copies of `inner`, with a way out before each.
fn at_most(nfa: &mut Nfa, inner: &Regex, count: u32, next: State) -> State {
    (0..count).fold(next, |rest, _| {
        let copy = prepend(nfa, inner, rest);
        fork(nfa, vec![copy, next])
    })
}

/// A new state with these ε-edges.
fn fork(nfa: &mut Nfa, epsilon: Vec<State>) -> State {
    nfa.states.push(NfaState { epsilon, ..NfaState::default() })
}
