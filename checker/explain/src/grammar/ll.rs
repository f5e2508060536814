//! The top-down table: its cells, its conflicts, and a parse with it.

use std::collections::BTreeSet;

use phasebook_core::theory::{END, Grammar, Nonterminal, Rule, RuleId, Sets, Word};
use phasebook_draw::table::Table;
use phasebook_draw::theory;
use phasebook_grammar::derivation;
use phasebook_grammar::lookahead::Predictions;
use phasebook_grammar::predict::{Move, Parser};
use phasebook_grammar::transform::left_recursive;

use super::sets::{DERIVATION_BUDGET, shown};
use super::{Analysis, Part, Source};
use crate::trace::{self, Trace};
use crate::{Document, Error, conflicts_to_list, counted, note_unlisted};

pub type Cell<'a> = (Nonterminal, &'a Word, &'a [RuleId]);

pub fn cells(table: &Predictions) -> impl Iterator<Item = Cell<'_>> {
    table.iter().flat_map(|(id, row)| row.iter().map(move |(word, rules)| (id, word, &rules[..])))
}

pub fn conflicts(table: &Predictions) -> impl Iterator<Item = Cell<'_>> {
    cells(table).filter(|(_, _, rules)| rules.len() > 1)
}

/// The look-aheads, with the end of the input last.
pub fn columns(table: &Predictions) -> Vec<&Word> {
    let mut words = Vec::from_iter(BTreeSet::from_iter(cells(table).map(|(_, word, _)| word)));
    words.sort_by_key(|word| word.first() == Some(&END));
    words
}

impl Analysis {
    fn class(&self) -> String {
        if self.options.k == 1 { "LL(1)".into() } else { format!("strong LL({})", self.options.k) }
    }

    /// A grid, or a row for each cell if the grid would be too wide.
    pub(super) fn write_table(&self, document: &mut Document) {
        let (grammar, columns) = (self.grammar(), columns(&self.table));
        let rules = |rules: &[RuleId]| {
            Vec::from_iter(rules.iter().map(|&r| grammar.show_rule(r))).join("\n")
        };
        document.heading(format!("The {} table", self.class()));
        if columns.len() > 12 {
            let row =
                |(id, word, cell): Cell| [grammar.name(id).into(), grammar.show(word), rules(cell)];
            let table = Table::new(["", "look-ahead", "rule"]);
            return document.table(table.with_rows(cells(&self.table).map(row)));
        }
        let header = columns.iter().map(|word| grammar.show(word));
        let mut table = Table::new(std::iter::once(String::new()).chain(header));
        for (id, row) in self.table.iter() {
            let cells = columns.iter().map(|&word| row.get(word).map_or(&[][..], |cell| cell));
            let contested = (1..).zip(cells.clone()).filter(|(_, cell)| cell.len() > 1);
            table.marked.extend(contested.map(|(column, _)| (id.0 as usize, column)));
            table.row(std::iter::once(grammar.name(id).to_owned()).chain(cells.map(rules)));
        }
        document.table(table);
    }

    pub(super) fn write_conflicts(&self, document: &mut Document) {
        let (grammar, count) = (self.grammar(), conflicts(&self.table).count());
        if count == 0 {
            return document.text(format!("The grammar is {}.", self.class()));
        }
        document.heading("Conflicts");
        document.text(format!(
            "The grammar is not {}: it has {}.",
            self.class(),
            counted(count, "conflict")
        ));
        let is_asked = self.options.show.contains(&Part::Conflicts);

        let (recursive, mut tips) = (left_recursive(grammar), BTreeSet::new());
        let mut budget = DERIVATION_BUDGET / (grammar.size() * self.options.k);
        for (id, word, rules) in conflicts(&self.table).take(conflicts_to_list(is_asked)) {
            let firsts = BTreeSet::from_iter(rules.iter().map(|&r| grammar.rules[r].rhs.first()));
            let cause = if recursive.contains(&id) {
                tips.insert("`--remove-left-recursion` rewrites left-recursive rules.");
                " It is left-recursive."
            } else if firsts.len() < rules.len() {
                tips.insert("`--left-factor` rewrites rules that begin alike.");
                " They begin alike, which left factoring cures."
            } else {
                ""
            };
            let (name, next) = (grammar.name(id), grammar.show(word));
            document.text(format!(
                "Before {next}, {name} could be expanded by {} rules.{cause}",
                rules.len()
            ));
            let mut lines = Vec::new();
            for &rule in rules {
                let reason = (budget > 0).then(|| self.reason(rule, word)).flatten();
                budget = budget.saturating_sub(1);
                lines.push(format!("  {}{}", grammar.show_rule(rule), reason.unwrap_or_default()));
            }
            document.code(lines.join("\n"));
        }
        note_unlisted(document, count, is_asked);
        tips.into_iter().for_each(|tip| document.tip(tip));
    }

    /// Why `word` predicts `rule`: its right side gives the first part, and the rest follows.
    fn reason(&self, rule: RuleId, word: &Word) -> Option<String> {
        let (grammar, k) = (self.grammar(), self.options.k);
        let rule = &grammar.rules[rule];
        (0..=word.len()).rev().find_map(|length| {
            let (own, rest) = word.split_at(length);
            let begins = |follower: &Word| follower.starts_with(rest);
            (rest.is_empty() || self.sets.follow[rule.lhs].iter().any(begins)).then_some(())?;
            let trees = derivation::of_first(grammar, &rule.rhs, own, k)?;
            let mut reasons = Vec::new();
            if derivation::forms(grammar, &trees).len() > 1 {
                reasons.push(derivation::show(grammar, &trees));
            }
            if !rest.is_empty() {
                let context =
                    shown(grammar, &derivation::of_follow(grammar, rule.lhs.into(), rest));
                reasons.push(format!("{} can follow it: {context}", grammar.show(rest)));
            }
            Some(if reasons.is_empty() {
                String::new()
            } else {
                format!(", as {}", reasons.join(" and "))
            })
        })
    }
}

pub fn parse(source: &Source, table: &Predictions, k: usize, text: &str) -> Result<Trace, Error> {
    let grammar = &source.grammar;
    let sentence = trace::sentence(grammar, &source.aliases, text)?;
    let (mut parser, mut trace) = (Parser::new(grammar, table, k, &sentence), Trace::new(grammar));
    while trace.is_open() {
        let stack = parser.stack.iter().rev().copied().chain([END.into()]);
        let before =
            Trace::configuration(grammar, stack.map(|s| grammar.name(s).into()), parser.input);
        let step = parser.step();
        let action = match step {
            Move::Expand(rule, 0) => format!("expand {}", grammar.show_rule(rule)),
            Move::Expand(rule, _) => {
                format!("expand {} (the first of a conflict)", grammar.show_rule(rule))
            }
            Move::Match(terminal) => format!("match {}", grammar.name(terminal)),
            Move::Accept => "accept".into(),
            Move::Reject(_) => "error".into(),
        };
        trace.step(before, action, || theory::derivation(grammar, &[parser.tree()]));
        match step {
            Move::Accept => return Ok(trace.accept(grammar, &[parser.tree()])),
            Move::Reject(expected) => {
                let (found, read) = (
                    &parser.input[..k.min(parser.input.len())],
                    sentence.len() - parser.input.len(),
                );
                return Ok(trace.reject(grammar, &[parser.tree()], found, read, &expected));
            }
            _ => {}
        }
    }
    Ok(trace.give_up())
}

/// No fewer than the LL(1) table would have, without building it.
pub fn most_entries(grammar: &Grammar, sets: &Sets) -> usize {
    let of_rule = |rule: &Rule| {
        let mut most = 0;
        for symbol in &rule.rhs {
            let Some(inner) = symbol.nonterminal() else { return most + 1 };
            most += sets.first[inner].len();
            if !sets.nullable.contains(&inner) {
                return most;
            }
        }
        most + sets.follow[rule.lhs].len()
    };
    grammar.rules.values().map(|rule| of_rule(rule).min(grammar.terminals.len())).sum()
}
