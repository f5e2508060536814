//! LALR look-aheads: reducing only on what can follow in this state, not anywhere in the grammar.
//!
//! You are given the augmented grammar, its sets and its LR(0) automaton, which
//! `automaton.show(grammar)` prints. `LrRow::from_moves` fills in a row's shifts and gotos, so the
//! reductions are what is left. `BuildLalr` defines them.

use phasebook_core::theory::*;

pub struct Lalr;

impl BuildLalr for Lalr {
    #[allow(unused_variables)]
    fn build(&self, grammar: &Grammar, sets: &Sets, automaton: &Lr0) -> LrTable {
        // Make a row for each of `automaton.states`.
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reduces_at_the_end_of_the_input() {
        let grammar = "S -> a".parse::<Grammar>().unwrap().augmented();
        let a = grammar.terminal("a").unwrap();
        let mut sets = Sets::empty(&grammar);
        sets.first.values_mut().for_each(|set| set.extend([a]));
        sets.follow.values_mut().for_each(|set| set.extend([END]));
        let (start, rule) = (Item::start(START_RULE), Item::start(RuleId(1)));
        let moves = vec![(a.into(), State(2)), (Nonterminal(0).into(), State(1))];
        let states = vec![
            ItemSet { items: vec![start, rule], moves },
            ItemSet { items: vec![start.advanced()], moves: vec![] },
            ItemSet { items: vec![rule.advanced()], moves: vec![] },
        ];
        let table = Lalr.build(&grammar, &sets, &Lr0 { states: states.into() });
        assert_eq!(table.rows[State(2)].cell(END), [Action::Reduce(RuleId(1))]);
    }
}
