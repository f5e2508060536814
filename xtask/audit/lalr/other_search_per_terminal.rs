//! LALR look-aheads, one terminal at a time, with no sets of look-aheads.
//!
//! A *goal* is a nonterminal with the state in which the parser begins to read it. For each
//! terminal, a search finds the goals that it can follow. It starts from those where an item shows
//! the terminal coming next. From a goal it walks each rule through the automaton: the state at the
//! end reduces, and a nonterminal on the way is a further goal if all after it can vanish.

use std::collections::HashSet;

use phasebook_core::support::Table;
use phasebook_core::theory::*;

pub struct Lalr;

type Goal = (State, Nonterminal);

impl BuildLalr for Lalr {
    fn build(&self, grammar: &Grammar, sets: &Sets, automaton: &Lr0) -> LrTable {
        let mut rows = automaton.states.map(|state| LrRow::from_moves(&state.moves));
        let alternatives = grammar.alternatives();
        let goals = first_goals(grammar, sets, automaton);
        for (terminal, mut pending) in goals.ids().zip(goals.into_values()) {
            let mut seen = HashSet::new();
            while let Some(goal @ (origin, lhs)) = pending.pop() {
                if !seen.insert(goal) {
                    continue;
                }
                for &rule in &alternatives[lhs] {
                    let rhs = &grammar.rules[rule].rhs;
                    let mut state = origin;
                    for (place, &symbol) in rhs.iter().enumerate() {
                        if rhs[place + 1..].iter().all(|&later| vanishes(sets, later)) {
                            pending.extend(symbol.nonterminal().map(|inner| (state, inner)));
                        }
                        state = automaton.goto(state, symbol).expect("the rule's item is here");
                    }
                    // An entry may be repeated: it counts once.
                    let action =
                        if rule == START_RULE { Action::Accept } else { Action::Reduce(rule) };
                    rows[state].actions.push((terminal, action));
                }
            }
        }
        LrTable { rows }
    }
}

/// For each terminal, the goals that it follows within one rule.
fn first_goals(grammar: &Grammar, sets: &Sets, automaton: &Lr0) -> Table<Terminal, Vec<Goal>> {
    let mut goals = grammar.terminals.map(|_| Vec::new());
    goals[END].push((State(0), grammar.start));
    for (state, set) in automaton.states.iter() {
        for item in &set.items {
            let [Symbol::Nonterminal(next), rest @ ..] = item.rest(grammar) else { continue };
            for &symbol in rest {
                let mut add = |terminal: Terminal| goals[terminal].push((state, *next));
                match symbol {
                    Symbol::Terminal(terminal) => add(terminal),
                    Symbol::Nonterminal(later) => sets.first[later].iter().copied().for_each(add),
                }
                if !vanishes(sets, symbol) {
                    break;
                }
            }
        }
    }
    goals
}

fn vanishes(sets: &Sets, symbol: Symbol) -> bool {
    symbol.nonterminal().is_some_and(|nonterminal| sets.nullable.contains(&nonterminal))
}
