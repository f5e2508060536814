//! Thompson's construction: from a regular expression to an NFA.
//!
//! Build a small piece of automaton for each kind of `Regex`, and join the pieces with ε-edges.
//! `BuildNfa` says what the result must be like. `println!("{nfa}")` shows an automaton.

use phasebook_core::theory::*;

pub struct Thompson;

impl BuildNfa for Thompson {
    #[allow(unused_variables)]
    fn build(&self, regex: &Regex) -> Nfa {
        // Start from `Nfa::new()`, and use `add_state`, `add_edge` and `add_epsilon`.
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_has_one_accepting_state() {
        let nfa = Thompson.build(&"(star (alt a b))".parse().unwrap());
        assert_eq!(nfa.verify(), Ok(()));
        assert_eq!(nfa.states.values().filter(|state| state.accept.is_some()).count(), 1);
    }
}
