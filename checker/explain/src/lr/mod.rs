//! A grammar's LR automaton, table and conflicts.

mod conflicts;
mod states;

use std::collections::BTreeSet;

use phasebook_core::support::Table;
use phasebook_core::text::Malformed;
use phasebook_core::theory::{
    Action, END, Grammar, Lr0, LrTable, Precedence, Sets, State, Terminal,
};
use phasebook_draw::theory::derivation;
use phasebook_lr::canonical::Lr1;
use phasebook_lr::conflicts::{Conflict, Settled, settle};
use phasebook_lr::parser::Parser;
use phasebook_lr::slr::lr0;
use phasebook_pipeline::theory::Theory;
use serde_json::{Value, json};

use crate::grammar::source::{self, Source};
use crate::trace::{self, Trace};
use crate::{Detail, Document, Error, Findings, Limits, counted, verified};

pub use states::entries;

/// Unless they are asked for, the states and table of a larger automaton are not printed.
const SHOWN_BY_DEFAULT: usize = 40;

pub struct Analysis {
    /// Augmented.
    grammar: Grammar,
    notes: Vec<String>,
    options: Options,
    sets: Sets,
    lr0: Lr0,
    /// With the method `lr1`. Its table has moved to `settled`.
    lr1: Option<Lr1>,
    settled: Settled,
    /// The LR(0) state whose items each row has.
    cores: Table<State, State>,
    trace: Option<Trace>,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub method: Method,
    /// If empty: the conflicts, and the rest too if it is small and no sentence is given.
    pub show: Vec<Part>,
    pub sentence: Option<String>,
    pub detail: Detail,
    pub limits: Limits,
}

crate::choices! {
    Method { Lr0 = "lr0", Slr = "slr", Lalr = "lalr", Lr1 = "lr1", }
}

crate::choices! {
    Part { Rules = "rules", Items = "items", Table = "table", Conflicts = "conflicts", }
}

impl Analysis {
    pub fn new(theory: &Theory, text: &str, options: Options) -> Result<Analysis, Error> {
        let Options { method, limits, .. } = options;
        let Source { grammar, precedence, aliases, notes, .. } =
            Source::read(theory, text, &[], limits)?;
        let grammar = grammar.augmented();
        let rules = std::iter::once(None).chain(precedence.rules.into_values()).collect();
        let precedence = Precedence { rules, ..precedence };

        let sets = source::sets(theory, &grammar)?;
        let too_many = || Error::too_many_states("the automaton", limits);
        let lr0 = lr0(&grammar, limits.max_states).ok_or_else(too_many)?;
        let mut lr1 = None;
        let (phase, table) = match method {
            Method::Lr0 => ("slr", theory.slr.build(&grammar, &with_any_follower(&grammar, &sets))),
            Method::Slr => ("slr", theory.slr.build(&grammar, &sets)),
            Method::Lalr => ("lalr", theory.lalr.build(&grammar, &sets, &lr0)),
            Method::Lr1 => {
                let built =
                    Lr1::new(&grammar, &sets, &lr0, limits.max_states).ok_or_else(too_many)?;
                ("lr1", std::mem::take(&mut lr1.insert(built).table))
            }
        };
        verified(phase, table.verify(&grammar))?;
        let mut cores = Table::new();
        verified(phase, find_cores(&grammar, &table, &lr0).map(|found| cores = found))?;
        let settled = settle(&grammar, &precedence, table);
        let cores = settled.origins.map(|&row| cores[row]);

        let sentence =
            options.sentence.as_ref().map(|text| trace::sentence(&grammar, &aliases, text));
        let trace =
            sentence.transpose()?.map(|sentence| parse(&grammar, &settled.table, &sentence));
        Ok(Analysis { grammar, notes, options, sets, lr0, lr1, settled, cores, trace })
    }

    pub fn summary(&self) -> Value {
        let [shift_reduce, reduce_reduce] = self.conflict_counts();
        let mut summary = json!({
            "method": self.options.method.word(),
            "rules": self.grammar.rules.len() - 1,
            "states": self.cores.len(),
            "shift_reduce": shift_reduce,
            "reduce_reduce": reduce_reduce,
            "settled_by_precedence": self.settled.by_precedence,
            "conflicts": self.conflicts_summary(),
        });
        if self.options.show.contains(&Part::Items) {
            summary["items"] = json!(self.item_lines());
        }
        if self.options.show.contains(&Part::Table) {
            let row = |state| {
                Value::from_iter(
                    entries(&self.settled.table.rows[state])
                        .map(|(on, what)| (self.grammar.name(on), what)),
                )
            };
            summary["table"] = self.cores.ids().map(row).collect();
        }
        if let Some(trace) = &self.trace {
            summary["parse"] = trace.summary();
        }
        summary
    }

    pub fn document(&self) -> Result<Document, Error> {
        let mut document = Document::default();
        let Options { show, detail, .. } = &self.options;
        let wants_all = detail.steps || detail.drawings || self.cores.len() <= SHOWN_BY_DEFAULT;
        let parts = match &show[..] {
            [] if wants_all && self.trace.is_none() => Part::ALL,
            [] => &[Part::Conflicts],
            asked => asked,
        };
        for part in parts {
            match part {
                Part::Rules => self.write_rules(&mut document),
                Part::Items => self.write_items(&mut document)?,
                Part::Table => self.write_table(&mut document),
                Part::Conflicts => {
                    document.text(self.verdict());
                    self.write_conflicts(&mut document);
                }
            }
        }
        self.trace.iter().for_each(|trace| trace.write(&mut document, *detail));
        Ok(document)
    }

    fn verdict(&self) -> String {
        let (name, states) = (self.options.method.name(), counted(self.cores.len(), "state"));
        let settled = match self.settled.by_precedence {
            0 => String::new(),
            count => format!(" Precedence settled {}.", counted(count, "other")),
        };
        match self.conflict_counts() {
            [0, 0] if settled.is_empty() => {
                format!("The grammar is {name}: {states}, and no conflicts.")
            }
            [shift, reduce] => format!(
                "The {name} table has {states}, with {shift} shift/reduce and {reduce} reduce/reduce \
                 conflicts.{settled}"
            ),
        }
    }

    fn conflict_counts(&self) -> [usize; 2] {
        let counts = [Conflict::shift_reduce, Conflict::reduce_reduce];
        counts.map(|count| self.settled.conflicts.iter().map(count).sum())
    }
}

impl Findings for Analysis {
    fn notes(&self) -> &[String] {
        &self.notes
    }

    fn rejects(&self) -> bool {
        self.trace.as_ref().is_some_and(|trace| !trace.is_accepted)
    }

    fn for_scripts(&self) -> Value {
        self.summary()
    }

    fn for_people(&self) -> Result<Document, Error> {
        self.document()
    }
}

impl Method {
    fn name(self) -> &'static str {
        ["LR(0)", "SLR(1)", "LALR(1)", "LR(1)"][self as usize]
    }

    fn ignores_context(self) -> bool {
        matches!(self, Method::Lr0 | Method::Slr)
    }
}

/// An LR(0) table is an SLR table in which any terminal may follow anything.
fn with_any_follower(grammar: &Grammar, sets: &Sets) -> Sets {
    let symbols = grammar.rules.values().flat_map(|rule| &rule.rhs);
    let used = BTreeSet::from_iter(symbols.filter_map(|symbol| symbol.terminal()).chain([END]));
    Sets { follow: sets.follow.map(|_| used.clone()), ..sets.clone() }
}

/// Walks the table and the automaton together, since a phase may number its rows in any way.
fn find_cores(
    grammar: &Grammar,
    table: &LrTable,
    lr0: &Lr0,
) -> Result<Table<State, State>, Malformed> {
    let mut cores = table.rows.map(|_| None);
    cores[State(0)] = Some(State(0));
    let mut pending = vec![(State(0), State(0))];
    while let Some((row, core)) = pending.pop() {
        // Both usually list their moves in one order, which saves a search for each.
        let mut in_order = lr0.states[core].moves.iter();
        for (symbol, to) in table.rows[row].moves() {
            let next = in_order.next().filter(|next| next.0 == symbol).map(|next| next.1);
            match (next.or_else(|| lr0.goto(core, symbol)), cores[to]) {
                (Some(next), Some(known)) if next == known => {}
                (Some(next), None) => {
                    cores[to] = Some(next);
                    pending.push((to, next));
                }
                _ => {
                    let name = grammar.name(symbol);
                    return Err(Malformed(format!("the move of {row} on {name} fits no item set")));
                }
            }
        }
    }
    let reached = |(row, core): (State, &Option<State>)| {
        core.ok_or_else(|| Malformed(format!("nothing leads to {row}")))
    };
    cores.iter().map(reached).collect()
}

fn parse(grammar: &Grammar, table: &LrTable, sentence: &[Terminal]) -> Trace {
    let (mut parser, mut trace) = (Parser::new(grammar, table, sentence), Trace::new(grammar));
    while trace.is_open() {
        let symbols = parser.trees.iter().rev().map(|tree| grammar.name(tree.symbol(grammar)));
        let stack =
            symbols.zip(parser.states.iter().rev()).map(|(name, q)| format!("{name} {}", q.0));
        let before = Trace::configuration(grammar, stack.chain(["0".into()]), parser.input);
        let row = &table.rows[parser.state()];
        let choice =
            if row.cell(parser.input[0]).len() > 1 { " (the first of a conflict)" } else { "" };
        let action = parser.step();
        let shown = action.map_or("error".into(), |action| describe(grammar, action) + choice);
        trace.step(before, shown, || derivation(grammar, &parser.trees));
        match action {
            Some(Action::Accept) => return trace.accept(grammar, &parser.trees),
            Some(_) => {}
            None => {
                let expected = Vec::from_iter(BTreeSet::from_iter(
                    row.actions.iter().map(|entry| vec![entry.0]),
                ));
                let read = sentence.len() - parser.input.len();
                return trace.reject(grammar, &parser.trees, &parser.input[..1], read, &expected);
            }
        }
    }
    trace.give_up()
}

/// With bare numbers for states, as in the table.
fn describe(grammar: &Grammar, action: Action) -> String {
    if let Action::Shift(to) = action { format!("shift {}", to.0) } else { action.show(grammar) }
}

impl Default for Options {
    fn default() -> Options {
        let (show, sentence, detail, limits) = Default::default();
        Options { method: Method::Lalr, show, sentence, detail, limits }
    }
}
