//! Finding conflicts, settling them by precedence, and counting the rest, all as bison does.

use std::cmp::Ordering;

use phasebook_core::support::{BitSet, Table};
use phasebook_core::theory::{
    Action, Associativity, Grammar, LrRow, LrTable, Precedence, State, Terminal,
};

/// A cell with more than one action.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    pub state: State,
    pub lookahead: Terminal,
    /// A shift first, then reductions in the order of their rules. A parser takes the first.
    pub actions: Vec<Action>,
}

impl Conflict {
    /// 1 if it has a shift. Accepting counts as shifting the end of the input.
    pub fn shift_reduce(&self) -> usize {
        usize::from(!matches!(self.actions[0], Action::Reduce(_)))
    }

    /// The number of reductions after the first.
    pub fn reduce_reduce(&self) -> usize {
        self.actions.len() - self.shift_reduce() - 1
    }
}

/// A table after precedence has been applied.
pub struct Settled {
    /// Without the actions that lost, and the states that only they led to.
    pub table: LrTable,
    /// The number that each state had before.
    pub origins: Table<State, State>,
    /// How many cells precedence changed.
    pub by_precedence: usize,
    pub conflicts: Vec<Conflict>,
}

pub fn settle(grammar: &Grammar, precedence: &Precedence, mut table: LrTable) -> Settled {
    let mut by_precedence = 0;
    let mut conflicts = Vec::new();
    for (state, row) in table.rows.ids().zip(table.rows.values_mut()) {
        for (lookahead, before) in take_contested(grammar, row) {
            let (actions, is_error) = apply_precedence(precedence, lookahead, &before);
            by_precedence += usize::from(actions != before);
            if !is_error {
                row.actions.extend(actions.iter().map(|&action| (lookahead, action)));
            }
            if actions.len() > 1 {
                conflicts.push(Conflict { state, lookahead, actions });
            }
        }
    }
    let origins = table.rows.ids().collect();
    let mut settled = Settled { table, origins, by_precedence, conflicts };
    if by_precedence > 0 {
        settled.drop_unreachable();
    }
    settled
}

/// Takes the cells that have several actions out of a row.
fn take_contested(grammar: &Grammar, row: &mut LrRow) -> Vec<(Terminal, Vec<Action>)> {
    let mut seen = BitSet::new(grammar.terminals.len());
    let mut contested = seen.clone();
    for &(on, _) in &row.actions {
        if !seen.insert(on) {
            contested.insert(on);
        }
    }
    if contested.is_empty() {
        return Vec::new();
    }
    let mut entries: Vec<_> = row.actions.extract_if(.., |e| contested.contains(e.0)).collect();
    entries.sort_unstable();
    entries.dedup();
    let cells = entries.chunk_by(|a, b| a.0 == b.0);
    cells.map(|cell| (cell[0].0, cell.iter().map(|entry| entry.1).collect())).collect()
}

/// Sets each reduction in turn against the shift, for as long as the shift stands. Returns the
/// actions left, and whether `%nonassoc` has made the cell an error.
fn apply_precedence(
    precedence: &Precedence,
    lookahead: Terminal,
    actions: &[Action],
) -> (Vec<Action>, bool) {
    let (Action::Shift(_), Some((level, associativity))) =
        (actions[0], precedence.terminals[lookahead])
    else {
        return (actions.to_vec(), false);
    };
    let (mut shifts, mut is_error) = (true, false);
    let mut kept = Vec::new();
    for &action in &actions[1..] {
        let rule_level = match action {
            Action::Reduce(rule) if shifts => precedence.rules[rule],
            _ => None,
        };
        let Some(rule_level) = rule_level else {
            kept.push(action);
            continue;
        };
        let reduces;
        (shifts, reduces) = match (rule_level.cmp(&level), associativity) {
            (Ordering::Greater, _) | (Ordering::Equal, Associativity::Left) => (false, true),
            (Ordering::Less, _) | (Ordering::Equal, Associativity::Right) => (true, false),
            (Ordering::Equal, Associativity::Forbidden) => (false, false),
            (Ordering::Equal, Associativity::Undeclared) => (true, true),
        };
        is_error = !shifts && !reduces;
        kept.extend(reduces.then_some(action));
    }
    if shifts {
        kept.insert(0, actions[0]);
    }
    (kept, is_error)
}

impl Settled {
    /// A shift that has lost may have been the only way into its state.
    fn drop_unreachable(&mut self) {
        let rows = &mut self.table.rows;
        let mut reached = BitSet::new(rows.len());
        reached.insert(State(0));
        let mut pending = vec![State(0)];
        while let Some(state) = pending.pop() {
            pending.extend(rows[state].moves().map(|(_, to)| to).filter(|&to| reached.insert(to)));
        }
        if reached.len() == rows.len() {
            return;
        }
        self.origins = reached.iter().collect();
        let mut numbers = rows.map(|_| State(0));
        self.origins.iter().for_each(|(new, &old)| numbers[old] = new);
        let renumber = |action: &mut Action| {
            if let Action::Shift(to) = action {
                *to = numbers[*to];
            }
        };
        *rows = self.origins.map(|&old| std::mem::take(&mut rows[old]));
        for row in rows.values_mut() {
            row.actions.iter_mut().for_each(|(_, action)| renumber(action));
            row.gotos.iter_mut().for_each(|(_, to)| *to = numbers[*to]);
        }
        self.conflicts.retain(|conflict| reached.contains(conflict.state));
        for conflict in &mut self.conflicts {
            conflict.state = numbers[conflict.state];
            conflict.actions.iter_mut().for_each(renumber);
        }
    }
}
