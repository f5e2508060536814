//! LR(0) items and the SLR table: what a bottom-up parser does in each state.
//!
//! The grammar is already augmented, and you are given its Follow sets. `Item` has `start`, `next`
//! and `advanced`, and `LrRow::from_moves` fills in a row's shifts and gotos. `BuildSlr` says what
//! the table holds, and `table.show(grammar)` prints it.

use phasebook_core::theory::*;

pub struct Slr;

impl BuildSlr for Slr {
    #[allow(unused_variables)]
    fn build(&self, grammar: &Grammar, sets: &Sets) -> LrTable {
        // State 0 is the closure of `Item::start(START_RULE)`.
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_terminal_takes_three_states() {
        let grammar = "S -> a".parse::<Grammar>().unwrap().augmented();
        let a = grammar.terminal("a").unwrap();
        let mut sets = Sets::empty(&grammar);
        sets.first.values_mut().for_each(|set| set.extend([a]));
        sets.follow.values_mut().for_each(|set| set.extend([END]));
        let table = Slr.build(&grammar, &sets);
        assert_eq!(table.rows.len(), 3);
        assert!(matches!(table.rows[State(0)].cell(a)[..], [Action::Shift(_)]));
    }
}
