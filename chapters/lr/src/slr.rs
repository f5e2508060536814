//! The LR(0) automaton, and the SLR(1) table.
//!
//! It is the subset construction again: items are the states of an NFA, and the closure follows
//! its ε-edges. A state is named by its *kernel*, the items whose dot has just moved. Each state
//! costs about as much as its items. A contrived grammar can have exponentially many states.

use phasebook_core::support::{BitSet, Table};
use phasebook_core::theory::{
    Action, BuildSlr, END, Grammar, Item, ItemSet, Lr0, LrRow, LrTable, Nonterminal, Numbering,
    RuleId, START_RULE, Sets, State, Symbol,
};

pub struct Slr;

/// A few huge states cost as much as many small ones, so items count against the limit too.
const ITEMS_PER_STATE: usize = 200;

impl BuildSlr for Slr {
    fn build(&self, grammar: &Grammar, sets: &Sets) -> LrTable {
        let automaton = lr0(grammar, usize::MAX).expect("there is no limit");
        let rows = automaton.states.map(|state| {
            let mut row = LrRow::from_moves(&state.moves);
            for item in state.items.iter().filter(|item| item.next(grammar).is_none()) {
                if item.rule == START_RULE {
                    row.actions.push((END, Action::Accept));
                } else {
                    let follow = &sets.follow[grammar.rules[item.rule].lhs];
                    row.actions.extend(follow.iter().map(|&on| (on, Action::Reduce(item.rule))));
                }
            }
            row
        });
        LrTable { rows }
    }
}

/// Returns `None` if the automaton grows past `max_states`.
pub fn lr0(grammar: &Grammar, max_states: usize) -> Option<Lr0> {
    let alternatives = grammar.alternatives();
    let mut items_left = max_states.saturating_mul(ITEMS_PER_STATE);
    let mut successors = Successors::new(grammar);
    let mut states = Table::new();
    let mut kernels = Numbering::default();
    kernels.number(&[Item::start(START_RULE)]);
    while let Some(kernel) = kernels.get(states.next_id()) {
        let items = closure(grammar, &alternatives, &kernel);
        items_left = items_left.checked_sub(items.len())?;
        let moves = successors.moves(&items, &mut kernels);
        states.push(ItemSet { items, moves });
        if kernels.count() > max_states {
            return None;
        }
    }
    Some(Lr0 { states })
}

/// The kernel, and the start of each rule of each nonterminal that comes to stand after a dot.
fn closure(
    grammar: &Grammar,
    alternatives: &Table<Nonterminal, Vec<RuleId>>,
    kernel: &[Item],
) -> Vec<Item> {
    let mut items = kernel.to_vec();
    let mut expanded = BitSet::new(grammar.nonterminals.len());
    let mut done = 0;
    while let Some(item) = items.get(done) {
        if let Some(Symbol::Nonterminal(next)) = item.next(grammar)
            && expanded.insert(next)
        {
            items.extend(alternatives[next].iter().map(|&rule| Item::start(rule)));
        }
        done += 1;
    }
    items
}

/// Sorts a state's items by the symbol after the dot, into buckets that all the states share.
struct Successors<'a> {
    grammar: &'a Grammar,
    buckets: Vec<Bucket>,
}

#[derive(Clone, Default)]
struct Bucket {
    kernel: Vec<Item>,
    /// The last kernel, and its state. A keyword has the same one in hundreds of states.
    last: Option<(Vec<Item>, State)>,
}

impl Bucket {
    /// The state of the kernel, which is then emptied.
    fn take(&mut self, kernels: &mut Numbering<State, Item>) -> State {
        self.kernel.sort_unstable();
        let state = match &self.last {
            Some((last, state)) if *last == self.kernel => *state,
            _ => {
                let state = kernels.number(&self.kernel);
                self.last = Some((self.kernel.clone(), state));
                state
            }
        };
        self.kernel.clear();
        state
    }
}

impl<'a> Successors<'a> {
    fn new(grammar: &'a Grammar) -> Self {
        Successors { grammar, buckets: vec![Bucket::default(); grammar.symbol_count()] }
    }

    /// New kernels are numbered in the order of the items, as they are in textbooks.
    fn moves(
        &mut self,
        items: &[Item],
        kernels: &mut Numbering<State, Item>,
    ) -> Vec<(Symbol, State)> {
        let mut symbols = Vec::with_capacity(items.len());
        for item in items {
            if let Some(symbol) = item.next(self.grammar) {
                let kernel = &mut self.bucket(symbol).kernel;
                if kernel.is_empty() {
                    symbols.push(symbol);
                }
                kernel.push(item.advanced());
            }
        }
        let mut moves =
            Vec::from_iter(symbols.into_iter().map(|on| (on, self.bucket(on).take(kernels))));
        // The stable sort makes use of the long runs that are in order already.
        moves.sort_by_key(|&(symbol, _)| self.grammar.symbol_index(symbol));
        moves
    }

    fn bucket(&mut self, symbol: Symbol) -> &mut Bucket {
        &mut self.buckets[self.grammar.symbol_index(symbol)]
    }
}
