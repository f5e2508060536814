//! A grammar's sets and top-down table.

mod ll;
mod sets;
pub(crate) mod source;

use std::collections::BTreeMap;

use phasebook_core::support::Table;
use phasebook_core::theory::{END, Goal, Grammar, Nonterminal, SetsK, Word};
use phasebook_grammar::lookahead::{Lookahead, Predictions, Words, predictions};
use phasebook_grammar::transform::left_recursive;
use phasebook_pipeline::theory::Theory;
use serde_json::{Value, json};

use crate::trace::Trace;
use crate::{Detail, Document, Error, Findings, Limits, MAX_LISTED_CONFLICTS, verified};
use sets::Question;
use source::Source;

pub struct Analysis {
    source: Source,
    options: Options,
    is_ll1: bool,
    sets: SetsK,
    table: Predictions,
    questions: Vec<Question>,
    trace: Option<Trace>,
}

#[derive(Clone, Debug)]
pub struct Options {
    /// The length of the look-ahead, from 1.
    pub k: usize,
    pub convention: Convention,
    /// Applied in order, before all else.
    pub transforms: Vec<Goal>,
    /// If empty: all the parts, unless something else is asked.
    pub show: Vec<Part>,
    /// Strings of symbols whose First sets are wanted.
    pub first: Vec<String>,
    /// Symbols whose Follow sets are wanted.
    pub follow: Vec<String>,
    /// A word to account for in each of those sets.
    pub why: Option<String>,
    pub sentence: Option<String>,
    pub detail: Detail,
    pub limits: Limits,
}

crate::choices! {
    /// How First shows a word that is shorter than k.
    Convention { Epsilon = "epsilon", EndMarker = "end-marker", }
}

crate::choices! {
    Part { Rules = "rules", Sets = "sets", Table = "table", Conflicts = "conflicts", }
}

impl Analysis {
    pub fn new(theory: &Theory, text: &str, options: Options) -> Result<Analysis, Error> {
        let Options { k, limits, .. } = options;
        if k == 0 {
            return Err(Error::new("the look-ahead k is at least 1"));
        }
        let source = Source::read(theory, text, &options.transforms, limits)?;
        let grammar = &source.grammar;
        let sets = source::sets(theory, grammar)?;
        let (too_many, table_room) =
            (|| Error::too_many_words(limits), limits.max_words.saturating_mul(4));
        let words: usize =
            sets.first.values().chain(sets.follow.values()).map(|set| set.len()).sum();
        if words > limits.max_words || ll::most_entries(grammar, &sets) > table_room {
            return Err(too_many());
        }
        let ll1 = theory.ll1.build(grammar, &sets);
        verified("ll1", ll1.verify(grammar))?;
        let (mut sets, mut table) = (sets.to_words(), predictions(&ll1));
        let is_ll1 = ll::conflicts(&table).next().is_none();

        let mut lookahead = Lookahead { grammar, k, words_left: table_room };
        if k > 1 {
            sets =
                theory.first_follow_k.compute(grammar, k, limits.max_words).ok_or_else(too_many)?;
            verified("first-follow-k", sets.verify(grammar))?;
            table = lookahead.strong_ll_table(&sets).ok_or_else(too_many)?;
        }
        let questions = sets::questions(&source, &options, &sets, &mut lookahead)?;
        let trace = options.sentence.as_ref().map(|text| ll::parse(&source, &table, k, text));
        Ok(Analysis { trace: trace.transpose()?, source, options, is_ll1, sets, table, questions })
    }

    pub fn summary(&self) -> Value {
        let grammar = self.grammar();
        let by_name = |sets: &Table<Nonterminal, Words>| {
            let named = sets.iter().map(|(id, set)| (grammar.name(id), self.strings(set)));
            BTreeMap::from_iter(named)
        };
        let nullable = grammar.nonterminals.iter().filter(|&(id, _)| self.is_nullable(id));
        let mut nullable: Vec<&String> = nullable.map(|(_, name)| name).collect();
        nullable.sort();
        let cell = |(row, word, rules): ll::Cell| {
            let rules = Vec::from_iter(rules.iter().map(|&rule| grammar.show_rule(rule)));
            json!({"nonterminal": grammar.name(row), "lookahead": grammar.show(word), "rules": rules})
        };
        let mut summary = json!({
            "start": grammar.name(grammar.start),
            "rules": Vec::from_iter(grammar.rules.ids().map(|rule| grammar.show_rule(rule))),
            "k": self.options.k,
            "nullable": nullable,
            "first": by_name(&self.sets.first),
            "follow": by_name(&self.sets.follow),
            "useless": self.source.useless,
            "left_recursive": Vec::from_iter(left_recursive(grammar).into_iter().map(|id| grammar.name(id))),
            "ll1": self.is_ll1,
            "strong_llk": ll::conflicts(&self.table).next().is_none(),
            "conflicts": Vec::from_iter(ll::conflicts(&self.table).take(MAX_LISTED_CONFLICTS).map(cell)),
            "conflict_count": ll::conflicts(&self.table).count(),
        });
        if self.options.show.contains(&Part::Table) {
            summary["table"] = ll::cells(&self.table).map(cell).collect();
        }
        if !self.questions.is_empty() {
            summary["questions"] = self.questions.iter().map(|asked| asked.summary(self)).collect();
        }
        if let Some(trace) = &self.trace {
            summary["parse"] = trace.summary();
        }
        summary
    }

    pub fn document(&self) -> Result<Document, Error> {
        let mut document = Document::default();
        let asks = !self.questions.is_empty() || self.trace.is_some();
        let is_small = self.grammar().rules.len() <= 60 && ll::columns(&self.table).len() <= 30;
        let parts = match &self.options.show[..] {
            [] if !asks && is_small => Part::ALL,
            [] if !asks && self.options.transforms.is_empty() => &[Part::Sets, Part::Conflicts],
            [] if !self.options.transforms.is_empty() => &[Part::Rules],
            asked => asked,
        };
        for part in parts {
            match part {
                // Alone, the rules are a file that can be read again.
                Part::Rules if parts.len() == 1 && !asks => document.code(self.grammar()),
                Part::Rules => {
                    document.heading("Grammar");
                    document.code(self.grammar());
                }
                Part::Sets => self.write_sets(&mut document)?,
                Part::Table => self.write_table(&mut document),
                Part::Conflicts => self.write_conflicts(&mut document),
            }
        }
        self.questions.iter().for_each(|question| question.write(self, &mut document));
        self.trace.iter().for_each(|trace| trace.write(&mut document, self.options.detail));
        Ok(document)
    }

    pub fn grammar(&self) -> &Grammar {
        &self.source.grammar
    }

    fn is_nullable(&self, nonterminal: Nonterminal) -> bool {
        self.sets.first[nonterminal].contains(&Word::new())
    }

    /// A word in the chosen convention. Words of Follow sets are the same in both.
    fn spell(&self, word: &Word) -> String {
        let is_short = word.len() < self.options.k && word.last() != Some(&END);
        let end = (is_short && self.options.convention == Convention::EndMarker).then_some(END);
        self.grammar().show(&Vec::from_iter(word.iter().copied().chain(end)))
    }

    /// In alphabetical order.
    fn strings(&self, words: &Words) -> Vec<String> {
        let mut strings: Vec<String> = words.iter().map(|word| self.spell(word)).collect();
        strings.sort();
        strings
    }
}

impl Findings for Analysis {
    fn notes(&self) -> &[String] {
        &self.source.notes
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

impl Default for Options {
    fn default() -> Options {
        Options {
            k: 1,
            convention: Convention::Epsilon,
            transforms: Vec::new(),
            show: Vec::new(),
            first: Vec::new(),
            follow: Vec::new(),
            why: None,
            sentence: None,
            detail: Detail::default(),
            limits: Limits::default(),
        }
    }
}
