//! The method that the hints give: look-aheads on every item, propagated until none grows.

use std::collections::{BTreeMap, BTreeSet};

use phasebook_core::theory::*;

pub struct Lalr;

impl BuildLalr for Lalr {
    fn build(&self, grammar: &Grammar, sets: &Sets, automaton: &Lr0) -> LrTable {
        let alternatives = grammar.alternatives();
        let mut ahead =
            BTreeMap::from([((State(0), Item::start(START_RULE)), BTreeSet::from([END]))]);
        loop {
            let old = ahead.clone();
            for (&(state, item), own) in &old {
                let Some(next) = item.next(grammar) else { continue };
                let target = automaton.goto(state, next).unwrap();
                ahead.entry((target, item.advanced())).or_default().extend(own);
                let Symbol::Nonterminal(next) = next else { continue };
                let rest = item.advanced().rest(grammar).iter();
                let handed = rest.rfold(own.clone(), |after, &symbol| match symbol {
                    Symbol::Terminal(terminal) => [terminal].into(),
                    Symbol::Nonterminal(id) if sets.nullable.contains(&id) => {
                        &sets.first[id] | &after
                    }
                    Symbol::Nonterminal(id) => sets.first[id].clone(),
                });
                for &rule in &alternatives[next] {
                    ahead.entry((state, Item::start(rule))).or_default().extend(&handed);
                }
            }
            if ahead == old {
                break;
            }
        }
        let mut rows = automaton.states.map(|state| LrRow::from_moves(&state.moves));
        for ((state, item), own) in
            ahead.into_iter().filter(|(key, _)| key.1.next(grammar).is_none())
        {
            let action =
                if item.rule == START_RULE { Action::Accept } else { Action::Reduce(item.rule) };
            rows[state].actions.extend(own.into_iter().map(|on| (on, action)));
        }
        LrTable { rows }
    }
}
