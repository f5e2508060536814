//! The LR(0) automaton, and the SLR(1) table.
//!
//! It is the subset construction again: items are the states of an NFA, and the closure follows
//! its ε-edges. A state is named by its *kernel*, the items whose dot has just moved.

use phasebook_core::support::{BitSet, Id, Table};
use phasebook_core::theory::{
    Action, BuildSlr, END, Grammar, Item, ItemSet, Lr0, LrRow, LrTable, Nonterminal, Numbering,
    RuleId, START_RULE, Sets, Symbol,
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
        let mut moves = Vec::new();
        successors.each(&items, |symbol, kernel| moves.push((symbol, kernels.number(kernel))));
        moves.sort_unstable();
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
    buckets: Vec<Vec<Item>>,
}

impl<'a> Successors<'a> {
    fn new(grammar: &'a Grammar) -> Self {
        let symbols = grammar.terminals.len() + grammar.nonterminals.len();
        Successors { grammar, buckets: vec![Vec::new(); symbols] }
    }

    /// Visits each symbol after a dot, with the kernel that moving past it gives. Symbols come in
    /// the order of the items, so states get the numbers that textbooks give them.
    fn each(&mut self, items: &[Item], mut visit: impl FnMut(Symbol, &[Item])) {
        let mut symbols = Vec::new();
        for item in items {
            if let Some(symbol) = item.next(self.grammar) {
                let bucket = self.bucket(symbol);
                symbols.extend(bucket.is_empty().then_some(symbol));
                bucket.push(item.advanced());
            }
        }
        for symbol in symbols {
            let kernel = self.bucket(symbol);
            kernel.sort_unstable();
            visit(symbol, kernel);
            kernel.clear();
        }
    }

    fn bucket(&mut self, symbol: Symbol) -> &mut Vec<Item> {
        &mut self.buckets[match symbol {
            Symbol::Terminal(terminal) => terminal.index(),
            Symbol::Nonterminal(id) => self.grammar.terminals.len() + id.index(),
        }]
    }
}
