//! Viable prefixes that lead to a state, as examples of its conflicts.
//!
//! The shortest way to a state is often a poor example: after `if c then s`, an `else` can only be
//! shifted. A good one is a prefix after which the look-ahead can really follow the reduction. So
//! the search goes backwards from the complete item, through the items that called for it, until
//! one of them has the look-ahead next.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use phasebook_core::support::Table;
use phasebook_core::theory::{
    END, Grammar, Item, LrTable, RuleId, START_RULE, Sets, State, Symbol, Terminal,
};

use crate::lalr::{Rest, first_of_rests};

pub struct Examples<'a> {
    grammar: &'a Grammar,
    rests: Table<RuleId, Vec<Rest>>,
    items: Table<State, &'a [Item]>,
    /// The states that lead to each, all by the same symbol.
    predecessors: Table<State, Vec<State>>,
    /// For each state but the start: that symbol, and its cost.
    entered_by: Table<State, Option<(Symbol, usize)>>,
    /// The cost of the cheapest way from the start, and the state before on it.
    cheapest: Table<State, (usize, Option<State>)>,
}

impl<'a> Examples<'a> {
    /// `items` are those of each row, and `length` gives that of a symbol's shortest word.
    pub fn new(
        grammar: &'a Grammar,
        sets: &Sets,
        table: &LrTable,
        items: Table<State, &'a [Item]>,
        length: impl Fn(Symbol) -> usize,
    ) -> Self {
        let mut predecessors = table.rows.map(|_| Vec::new());
        let mut entered_by = table.rows.map(|_| None);
        let mut cheapest = table.rows.map(|_| (usize::MAX, None));
        let mut pending = BinaryHeap::from([Reverse((0_usize, State(0)))]);
        cheapest[State(0)].0 = 0;
        while let Some(Reverse((cost, state))) = pending.pop() {
            if cost > cheapest[state].0 {
                continue;
            }
            for (symbol, to) in table.rows[state].moves() {
                // Short inputs come first, and among them short prefixes.
                let step = length(symbol).min(1 << 10) * 16 + 1;
                predecessors[to].push(state);
                entered_by[to] = Some((symbol, step));
                if cost.saturating_add(step) < cheapest[to].0 {
                    cheapest[to] = (cost + step, Some(state));
                    pending.push(Reverse((cost + step, to)));
                }
            }
        }
        let rests = first_of_rests(grammar, sets);
        Examples { grammar, rests, items, predecessors, entered_by, cheapest }
    }

    /// The cheapest prefix that leads to `state`.
    pub fn prefix(&self, state: State) -> Vec<Symbol> {
        let mut states: Vec<_> =
            std::iter::successors(Some(state), |&s| self.cheapest[s].1).collect();
        states.reverse();
        self.symbols(states)
    }

    /// The cheapest prefix that leads to `state` and after which reducing by `rule` is right on
    /// `lookahead`. There is none if the table has that action only for want of precision.
    pub fn prefix_for(
        &self,
        state: State,
        rule: RuleId,
        lookahead: Terminal,
    ) -> Option<Vec<Symbol>> {
        let complete = Item { rule, dot: self.grammar.rules[rule].rhs.len() as u32 };
        // Each visit is an item, the cost from its state to `state`, and the visit that led to it.
        let mut visits = vec![(state, complete, 0, None)];
        let mut pending = BinaryHeap::from([Reverse((self.cheapest[state].0, 0))]);
        let mut seen = BTreeSet::new();
        while let Some(Reverse((_, index))) = pending.pop() {
            let (at, item, cost, _) = visits[index];
            if !seen.insert((at, item)) {
                continue;
            }
            let mut earlier = Vec::new();
            if item.dot > 0 {
                let (before, step) = (Item { dot: item.dot - 1, ..item }, self.entered_by[at]?.1);
                earlier.extend(self.predecessors[at].iter().map(|&p| (p, before, cost + step)));
            } else {
                let lhs = Some(self.grammar.rules[item.rule].lhs.into());
                let callers = self.items[at].iter().filter(|item| item.next(self.grammar) == lhs);
                let mut is_next = item.rule == START_RULE && lookahead == END;
                for &caller in callers {
                    let rest = &self.rests[caller.rule][caller.dot as usize];
                    is_next |= rest.first.contains(lookahead);
                    earlier.extend(rest.vanishes.then_some((at, caller, cost)));
                }
                if is_next {
                    let path = std::iter::successors(Some(index), |&index| visits[index].3);
                    let moves = path.map(|index| visits[index]).filter(|visit| visit.1.dot > 0);
                    let onward = self.symbols(moves.map(|visit| visit.0).collect());
                    return Some([self.prefix(at), onward].concat());
                }
            }
            for (at, item, cost) in earlier {
                pending.push(Reverse((self.cheapest[at].0 + cost, visits.len())));
                visits.push((at, item, cost, Some(index)));
            }
        }
        None
    }

    fn symbols(&self, entered: Vec<State>) -> Vec<Symbol> {
        entered.into_iter().filter_map(|state| Some(self.entered_by[state]?.0)).collect()
    }
}
