//! Knuth's canonical LR(1) automaton.
//!
//! Each of its states has the items of an LR(0) state, its *core*. So a state is stored as its core
//! and a set of look-aheads for each kernel item, and no item is ever built twice. Even so, a
//! real grammar has many times more of these states than LR(0) states.

use std::collections::BTreeMap;

use phasebook_core::support::{BitSet, FxHashMap, Table};
use phasebook_core::theory::{
    Action, END, Grammar, Item, Lr0, LrRow, LrTable, Nonterminal, Numbering, RuleId, START_RULE,
    Sets, State, Symbol, Terminal,
};

use crate::lalr::{Rest, first_of_rests};

/// A few huge states cost as much as many small ones, so their size counts against the limit too.
const ENTRIES_PER_STATE: usize = 100;

type Terminals = BitSet<Terminal>;

#[derive(Default)]
pub struct Lr1 {
    pub table: LrTable,
    /// The LR(0) state whose items each state has.
    pub cores: Table<State, State>,
    /// For each state, an index into `distinct` for each item of its core.
    lookaheads: Table<State, Vec<u32>>,
    distinct: Distinct,
}

impl Lr1 {
    /// Returns `None` if the automaton grows past `max_states`.
    pub fn new(grammar: &Grammar, sets: &Sets, lr0: &Lr0, max_states: usize) -> Option<Lr1> {
        let rests = first_of_rests(grammar, sets);
        let mut entries_left = max_states.saturating_mul(ENTRIES_PER_STATE);
        let mut lr1 = Lr1::default();
        let mut at_end = BitSet::new(grammar.terminals.len());
        at_end.insert(END);

        // A state's name is its core, then the look-aheads of its kernel.
        let mut names = Numbering::default();
        names.number(&[0, lr1.distinct.index(at_end)]);
        while let Some(name) = names.get(lr1.cores.next_id()) {
            let core = State(name[0]);
            let items = &lr0.states[core].items;
            let lookaheads = lr1.close(grammar, &rests, items, &name[1..]);
            let mut moves = Vec::new();
            for (symbol, mut kernel) in successors(grammar, items, &lookaheads) {
                kernel.sort_unstable();
                let target = lr0.goto(core, symbol).expect("the core has this move");
                let name = std::iter::once(target.0).chain(kernel.iter().map(|entry| entry.1));
                moves.push((symbol, names.number(&Vec::from_iter(name))));
            }
            moves.sort_unstable();
            let row = lr1.row(grammar, &moves, items, &lookaheads);
            entries_left = entries_left.checked_sub(row.actions.len() + 2 * items.len())?;
            lr1.table.rows.push(row);
            lr1.cores.push(core);
            lr1.lookaheads.push(lookaheads);
            if names.count() > max_states {
                return None;
            }
        }
        Some(lr1)
    }

    /// The look-aheads of each item of the state's core, in the same order.
    pub fn lookaheads(&self, state: State) -> impl Iterator<Item = &BitSet<Terminal>> {
        self.lookaheads[state].iter().map(|&index| &self.distinct.sets[index as usize])
    }

    /// Extends the kernel's look-aheads to the closure. All of a nonterminal's items share theirs.
    fn close(
        &mut self,
        grammar: &Grammar,
        rests: &Table<RuleId, Vec<Rest>>,
        items: &[Item],
        kernel: &[u32],
    ) -> Vec<u32> {
        let mut after: BTreeMap<Nonterminal, Terminals> = BTreeMap::new();
        let mut grew = true;
        while std::mem::take(&mut grew) {
            for (index, item) in items.iter().enumerate() {
                let Some(Symbol::Nonterminal(next)) = item.next(grammar) else { continue };
                let rest = &rests[item.rule][item.dot as usize];
                let mut found = rest.first.clone();
                if rest.vanishes {
                    found.union_with(match kernel.get(index) {
                        Some(&set) => &self.distinct.sets[set as usize],
                        None => &after[&grammar.rules[item.rule].lhs],
                    });
                }
                let empty = || BitSet::new(grammar.terminals.len());
                grew |= after.entry(next).or_insert_with(empty).union_with(&found);
            }
        }
        let after = after.into_iter().map(|(id, set)| (id, self.distinct.index(set)));
        let after = BTreeMap::from_iter(after);
        let closure = items[kernel.len()..].iter().map(|item| after[&grammar.rules[item.rule].lhs]);
        kernel.iter().copied().chain(closure).collect()
    }

    fn row(
        &self,
        grammar: &Grammar,
        moves: &[(Symbol, State)],
        items: &[Item],
        sets: &[u32],
    ) -> LrRow {
        let mut row = LrRow::from_moves(moves);
        let complete = items.iter().zip(sets).filter(|(item, _)| item.next(grammar).is_none());
        for (item, &set) in complete {
            let action =
                if item.rule == START_RULE { Action::Accept } else { Action::Reduce(item.rule) };
            row.actions.extend(self.distinct.sets[set as usize].iter().map(|on| (on, action)));
        }
        row
    }
}

/// The items that each symbol advances, with the symbols in the order in which they first appear.
fn successors(grammar: &Grammar, items: &[Item], sets: &[u32]) -> Vec<(Symbol, Vec<(Item, u32)>)> {
    let moving = items.iter().enumerate().filter_map(|(at, item)| Some((item.next(grammar)?, at)));
    let mut moving: Vec<(Symbol, usize)> = moving.collect();
    moving.sort_unstable();
    let mut groups: Vec<_> = moving.chunk_by(|a, b| a.0 == b.0).collect();
    groups.sort_unstable_by_key(|group| group[0].1);
    let kernel =
        |group: &[(Symbol, usize)]| group.iter().map(|&(_, at)| (items[at], sets[at])).collect();
    groups.into_iter().map(|group| (group[0].0, kernel(group))).collect()
}

/// The sets of look-aheads, each stored once.
#[derive(Default)]
struct Distinct {
    sets: Vec<Terminals>,
    indices: FxHashMap<Terminals, u32>,
}

impl Distinct {
    fn index(&mut self, set: Terminals) -> u32 {
        *self.indices.entry(set).or_insert_with_key(|set| {
            self.sets.push(set.clone());
            self.sets.len() as u32 - 1
        })
    }
}
