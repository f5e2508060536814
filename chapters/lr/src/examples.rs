//! Viable prefixes that lead to a state, as examples of its conflicts.
//!
//! The shortest way to a state is often a poor example: after `if c then s`, an `else` can only be
//! shifted. A good one is a prefix after which the look-ahead can really follow the reduction. So
//! the search goes backwards from the complete item, through the items that called for it, until
//! one of them has the look-ahead next.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use phasebook_core::support::Table;
use phasebook_core::theory::{
    END, Grammar, Item, LrTable, RuleId, START_RULE, Sets, State, Symbol, Terminal,
};

use crate::lalr::{Rest, first_of_rests};

/// A symbol of the prefix costs 1, so short inputs come first, and among them short prefixes.
const COST_OF_TERMINAL: usize = 16;
/// A shortest word can be exponentially long. Those past this cost the same, lest sums overflow.
const MAX_WEIGHED_LENGTH: usize = 1 << 10;

pub struct Examples<'a> {
    grammar: &'a Grammar,
    rests: Table<RuleId, Vec<Rest>>,
    items: Table<State, &'a [Item]>,
    /// The items in the order of the symbol after the dot, for the states that a search has met.
    sorted_items: Table<State, OnceCell<Vec<Item>>>,
    /// The states that lead to each, all by the same symbol.
    predecessors: Table<State, Vec<State>>,
    /// For each state but the start: that symbol, and its cost.
    entered_by: Table<State, Option<(Symbol, usize)>>,
    /// The cost of the cheapest way from the start, and the state before on it.
    cheapest: Table<State, (usize, Option<State>)>,
}

/// An item that the backward search has come to.
#[derive(Clone, Copy)]
struct Visit {
    state: State,
    item: Item,
    /// Of the way from here to the conflict.
    cost: usize,
    /// The index of the next visit on that way.
    later: Option<usize>,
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
        // Dijkstra's algorithm.
        let mut pending = BinaryHeap::from([Reverse((0_usize, State(0)))]);
        cheapest[State(0)].0 = 0;
        while let Some(Reverse((cost, state))) = pending.pop() {
            if cost > cheapest[state].0 {
                continue;
            }
            for (symbol, to) in table.rows[state].moves() {
                let step = length(symbol).min(MAX_WEIGHED_LENGTH) * COST_OF_TERMINAL + 1;
                predecessors[to].push(state);
                entered_by[to] = Some((symbol, step));
                if cost.saturating_add(step) < cheapest[to].0 {
                    cheapest[to] = (cost + step, Some(state));
                    pending.push(Reverse((cost + step, to)));
                }
            }
        }
        let rests = first_of_rests(grammar, sets);
        let sorted_items = items.map(|_| OnceCell::new());
        Examples { grammar, rests, items, sorted_items, predecessors, entered_by, cheapest }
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
        let mut visits = vec![Visit { state, item: complete, cost: 0, later: None }];
        // An A* search: the cost so far, plus that of the cheapest way on back to the start.
        let mut pending = BinaryHeap::from([Reverse((self.cheapest[state].0, 0))]);
        let mut seen = BTreeSet::new();
        while let Some(Reverse((_, index))) = pending.pop() {
            let visit = visits[index];
            if !seen.insert((visit.state, visit.item)) {
                continue;
            }
            if visit.item.dot == 0 && self.is_called_before(visit, lookahead) {
                let path = std::iter::successors(Some(visit), |visit| Some(visits[visit.later?]));
                let entered = path.filter(|visit| visit.item.dot > 0).map(|visit| visit.state);
                return Some([self.prefix(visit.state), self.symbols(entered.collect())].concat());
            }
            for earlier in self.steps_back(Visit { later: Some(index), ..visit }) {
                let estimate = self.cheapest[earlier.state].0 + earlier.cost;
                pending.push(Reverse((estimate, visits.len())));
                visits.push(earlier);
            }
        }
        None
    }

    /// Back over the symbol before the dot, or else out to each caller whose rest can vanish.
    fn steps_back(&self, visit: Visit) -> Vec<Visit> {
        if visit.item.dot == 0 {
            let callers = self.callers(visit).filter(|(_, rest)| rest.vanishes);
            return callers.map(|(item, _)| Visit { item, ..visit }).collect();
        }
        let Some((_, step)) = self.entered_by[visit.state] else { return Vec::new() };
        let (item, cost) = (Item { dot: visit.item.dot - 1, ..visit.item }, visit.cost + step);
        let states = self.predecessors[visit.state].iter();
        states.map(|&state| Visit { state, item, cost, ..visit }).collect()
    }

    /// Whether some caller of the item's rule has `lookahead` next.
    fn is_called_before(&self, visit: Visit, lookahead: Terminal) -> bool {
        (visit.item.rule == START_RULE && lookahead == END)
            || self.callers(visit).any(|(_, rest)| rest.first.contains(lookahead))
    }

    /// The state's items that have the rule's left side after the dot, each with its rest.
    fn callers(&self, visit: Visit) -> impl Iterator<Item = (Item, &Rest)> {
        let lhs = Some(self.grammar.rules[visit.item.rule].lhs.into());
        let next = |item: &Item| item.next(self.grammar);
        let sorted = self.sorted_items[visit.state].get_or_init(|| {
            let mut items = self.items[visit.state].to_vec();
            items.sort_by_key(next);
            items
        });
        let first = sorted.partition_point(|item| next(item) < lhs);
        let items = sorted[first..].iter().take_while(move |item| next(item) == lhs);
        items.map(|&item| (item, &self.rests[item.rule][item.dot as usize]))
    }

    fn symbols(&self, entered: Vec<State>) -> Vec<Symbol> {
        entered.into_iter().filter_map(|state| Some(self.entered_by[state]?.0)).collect()
    }
}
