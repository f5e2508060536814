//! The automaton's item sets, and its table.

use std::collections::{BTreeMap, BTreeSet};

use phasebook_core::support::{Id, Table as ById};
use phasebook_core::theory::{Action, END, Item, LrRow, START_RULE, State, Symbol, Terminal};
use phasebook_draw::graph::{Direction, Graph, Shape};
use phasebook_draw::table::Table;
use phasebook_lr::canonical::Lr1;

use super::{Analysis, Method};
use crate::{Document, Error, steppable};

/// A table with more symbols than this is a list of entries, not a grid.
const GRID_COLUMNS: usize = 40;
/// LALR items all show their look-aheads if the LR(1) automaton has at most this many states.
const MERGED_STATES: usize = 500;

impl Analysis {
    pub(super) fn write_rules(&self, document: &mut Document) {
        let line = |rule| format!("{:>3}  {}\n", Id::index(rule), self.grammar.show_rule(rule));
        document.heading("Augmented grammar");
        document.code(String::from_iter(self.grammar.rules.ids().map(line)));
    }

    pub(super) fn write_items(&self, document: &mut Document) -> Result<(), Error> {
        let (detail, lines) = (self.options.detail, self.item_lines());
        let mut table = Table::new(["state", "items", "moves"]);
        for (state, row) in self.settled.table.rows.iter() {
            let moves = row.moves().map(|(on, to)| format!("{} → {}", self.grammar.name(on), to.0));
            table.row([
                state.0.to_string(),
                lines[state].join("\n"),
                Vec::from_iter(moves).join("\n"),
            ]);
        }
        document.heading(format!("{} item sets", self.options.method.name()));
        if detail.steps {
            steppable(lines.len(), "states")?;
            self.write_construction(document, &lines);
        }
        document.table(table);
        document.draw(detail, || self.graph(&lines, lines.len()));
        Ok(())
    }

    /// Each state as the goto of an earlier one: its kernel, and what the closure adds.
    fn write_construction(&self, document: &mut Document, lines: &ById<State, Vec<String>>) {
        let mut made_by = lines.map(|_| None);
        for (from, row) in self.settled.table.rows.iter() {
            for (on, to) in row.moves() {
                made_by[to].get_or_insert(format!("goto({}, {})", from.0, self.grammar.name(on)));
            }
        }
        let made_by = made_by.map(|goto| goto.clone().unwrap_or("the start".into()));
        let rows = lines.iter().map(|(state, lines)| {
            let is_kernel = |item: &&Item| item.dot > 0 || item.rule == START_RULE;
            let (kernel, added) =
                lines.split_at(self.items(state).iter().filter(is_kernel).count());
            [state.0.to_string(), made_by[state].clone(), kernel.join("\n"), added.join("\n")]
        });
        let table = Table::new(["state", "is", "kernel", "the closure adds"]).with_rows(rows);
        document.steps(self.options.detail, table, |row| {
            let mut graph = self.graph(lines, row + 1);
            graph.nodes[row].is_marked = true;
            (format!("State {row} is {}.", made_by[State::new(row)]), Some(graph))
        });
    }

    /// The first `count` states, and the moves among them.
    fn graph(&self, lines: &ById<State, Vec<String>>, count: usize) -> Graph {
        let mut graph = Graph { start: Some(0), ..Graph::new(Direction::Right) };
        for (state, row) in self.settled.table.rows.iter().take(count) {
            let from = graph.node(format!("{}\n{}", state.0, lines[state].join("\n")), Shape::Box);
            for (on, to) in row.moves().filter(|(_, to)| to.index() < count) {
                graph.edge(from, to.index(), self.grammar.name(on));
            }
        }
        graph
    }

    pub(super) fn items(&self, state: State) -> &[Item] {
        &self.lr0.states[self.cores[state]].items
    }

    /// Each state's items, with their look-aheads where the method has any.
    pub(super) fn item_lines(&self) -> ById<State, Vec<String>> {
        let merged =
            (self.options.method == Method::Lalr).then(|| self.merged_lookaheads()).flatten();
        let lines = |state| {
            let items = self.items(state);
            let lookaheads: Vec<BTreeSet<Terminal>> = match (&self.lr1, &merged) {
                (Some(lr1), _) => {
                    let sets = lr1.lookaheads(self.settled.origins[state]);
                    sets.map(|set| set.iter().collect()).collect()
                }
                (_, Some(merged)) => merged[self.cores[state]].clone(),
                _ => vec![BTreeSet::new(); items.len()],
            };
            let line = |(item, set): (&Item, BTreeSet<Terminal>)| match Vec::from_iter(set) {
                none if none.is_empty() => item.show(&self.grammar),
                set => format!("{}  [{}]", item.show(&self.grammar), self.grammar.show(&set)),
            };
            items.iter().zip(lookaheads).map(line).collect()
        };
        self.cores.ids().map(lines).collect()
    }

    /// The table has look-aheads for complete items only. Merging LR(1) states gives them for all.
    fn merged_lookaheads(&self) -> Option<ById<State, Vec<BTreeSet<Terminal>>>> {
        let lr1 = Lr1::new(&self.grammar, &self.sets, &self.lr0, MERGED_STATES)?;
        let mut merged = self.lr0.states.map(|state| vec![BTreeSet::new(); state.items.len()]);
        for (state, &core) in lr1.cores.iter() {
            merged[core]
                .iter_mut()
                .zip(lr1.lookaheads(state))
                .for_each(|(all, set)| all.extend(set.iter()));
        }
        Some(merged)
    }

    pub(super) fn write_table(&self, document: &mut Document) {
        let rows = &self.settled.table.rows;
        let used = rows.values().flat_map(|row| {
            row.actions
                .iter()
                .map(|entry| entry.0.into())
                .chain(row.gotos.iter().map(|goto| goto.0.into()))
        });
        let mut columns: Vec<Symbol> = BTreeSet::from_iter(used).into_iter().collect();
        columns.sort_by_key(|&symbol| (symbol.nonterminal().is_some(), symbol == END.into()));
        document.heading(format!("The {} table", self.options.method.name()));
        if columns.len() > GRID_COLUMNS {
            let entry = |(on, what)| format!("{} {what}", self.grammar.name(on));
            let line = |id: State| {
                format!("{}: {}\n", id.0, Vec::from_iter(entries(&rows[id]).map(entry)).join(", "))
            };
            return document.code(String::from_iter(rows.ids().map(line)));
        }
        let names = columns.iter().map(|&symbol| self.grammar.name(symbol));
        let mut table = Table::new(std::iter::once("state").chain(names));
        for state in rows.ids() {
            let mut row = BTreeMap::from_iter(entries(&rows[state]));
            let cells = Vec::from_iter(columns.iter().map(|on| row.remove(on).unwrap_or_default()));
            let contested = (1..).zip(&cells).filter(|(_, cell)| cell.contains('/'));
            table.marked.extend(contested.map(|(column, _)| (state.index(), column)));
            table.row(std::iter::once(state.0.to_string()).chain(cells));
        }
        document.table(table);
    }
}

/// A row's cells as textbooks write them: `s3`, `r2`, `acc`, `s3/r2`, and `4` for a goto.
pub fn entries(row: &LrRow) -> impl Iterator<Item = (Symbol, String)> {
    let mut cells: BTreeMap<Symbol, Vec<String>> = BTreeMap::new();
    for &(on, action) in BTreeSet::from_iter(&row.actions) {
        cells.entry(on.into()).or_default().push(match action {
            Action::Shift(to) => format!("s{}", to.0),
            Action::Reduce(rule) => format!("r{}", rule.0),
            Action::Accept => "acc".into(),
        });
    }
    cells.extend(row.gotos.iter().map(|&(on, to)| (on.into(), vec![to.0.to_string()])));
    cells.into_iter().map(|(on, cell)| (on, cell.join("/")))
}
