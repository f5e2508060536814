//! First and Follow sets: all of them, their rounds, and why one has a word.

use phasebook_core::theory::{END, Grammar, SetsK, Symbol, Terminal, Tree, Word};
use phasebook_draw::table::Table;
use phasebook_draw::theory;
use phasebook_grammar::lookahead::{Lookahead, Words};
use phasebook_grammar::why::Set;
use phasebook_grammar::{derivation, notation};
use serde_json::{Value, json};

use super::{Analysis, Options, Source};
use crate::{Block, Document, Error, Step, steppable};

/// Derivations are looked for unasked while their number times the grammar's size is below this.
pub(super) const DERIVATION_BUDGET: usize = 30_000;
/// A set in a table is wrapped at about this many characters.
const SET_WIDTH: usize = 48;

/// A set that was asked for.
pub struct Question {
    set: Set,
    words: Words,
    /// The words to account for, each with its derivation if it has one.
    reasons: Vec<(Word, Option<Vec<Tree>>)>,
    /// Where the set's words come from, if the word asked about is not among them.
    sources: Option<String>,
}

pub fn questions(
    source: &Source,
    options: &Options,
    sets: &SetsK,
    lookahead: &mut Lookahead,
) -> Result<Vec<Question>, Error> {
    let grammar = &source.grammar;
    let read =
        |text: &String| notation::symbols(grammar, &source.aliases, text).map_err(Error::new);
    let mut asked: Vec<Set> = Vec::new();
    for text in &options.first {
        asked.push(Set::First(read(text)?));
    }
    for text in &options.follow {
        let [symbol] = read(text)?[..] else {
            return Err(Error::new(format!("Follow is of one symbol, and `{text}` is not one")));
        };
        asked.push(Set::Follow(symbol));
    }
    let why = options.why.as_ref().map(|text| {
        let word: Option<Word> = read(text)?.into_iter().map(Symbol::terminal).collect();
        word.ok_or_else(|| Error::new(format!("`{text}` is not a word of terminals")))
    });
    let why = why.transpose()?;
    let answer = |set| Question::new(set, why.as_deref(), sets, lookahead);
    asked
        .into_iter()
        .map(answer)
        .collect::<Option<_>>()
        .ok_or(Error::too_many_words(options.limits))
}

impl Question {
    fn new(
        set: Set,
        why: Option<&[Terminal]>,
        sets: &SetsK,
        lookahead: &mut Lookahead,
    ) -> Option<Question> {
        let (grammar, k) = (lookahead.grammar, lookahead.k);
        let words = set.words(lookahead, sets)?;
        // In First, the end-marker convention's `a #` is the word `a`.
        let why = why.map(|word| match set {
            Set::First(_) => word.strip_suffix(&[END]).unwrap_or(word),
            Set::Follow(_) => word,
        });
        let (shown, sources) = match why {
            Some(word) if words.contains(word) => (vec![word.to_vec()], None),
            Some(word) => (vec![word.to_vec()], Some(set.sources(lookahead, sets)?)),
            None if words.len() * grammar.size() * k > DERIVATION_BUDGET => (Vec::new(), None),
            None => (words.iter().cloned().collect(), None),
        };
        let reason = |word: Word| {
            let trees = sources.is_none().then(|| set.derivation(grammar, &word, k));
            (word, trees.flatten())
        };
        Some(Question { reasons: shown.into_iter().map(reason).collect(), set, words, sources })
    }

    pub fn write(&self, analysis: &Analysis, document: &mut Document) {
        let grammar = analysis.grammar();
        let name = self.set.name(grammar, analysis.options.k);
        document.text(format!("{name} = {}", analysis.braces(&self.words, usize::MAX)));
        if let (Some(sources), [(word, _)]) = (&self.sources, &self.reasons[..]) {
            document.text(format!(
                "{} is not in it. All its words come from here:",
                analysis.spell(word)
            ));
            document.code(sources);
        } else if !self.reasons.is_empty() {
            let row = |(word, trees): &(Word, _)| [analysis.spell(word), shown(grammar, trees)];
            document.table(Table::new(["word", "because"]).with_rows(self.reasons.iter().map(row)));
        }
        if let [(_, Some(trees))] = &self.reasons[..] {
            document.draw(analysis.options.detail, || theory::derivation(grammar, trees));
        }
    }

    pub fn summary(&self, analysis: &Analysis) -> Value {
        let grammar = analysis.grammar();
        let reason = |(word, trees): &(Word, Option<Vec<Tree>>)| {
            let derivation = trees.as_ref().map(|trees| derivation::show(grammar, trees));
            json!({"word": analysis.spell(word), "member": self.words.contains(word), "derivation": derivation})
        };
        json!({
            "set": self.set.name(grammar, analysis.options.k),
            "words": analysis.strings(&self.words),
            "why": Vec::from_iter(self.reasons.iter().map(reason)),
        })
    }
}

pub(super) fn shown(grammar: &Grammar, trees: &Option<Vec<Tree>>) -> String {
    trees
        .as_ref()
        .map_or("of a derivation too long to show".into(), |t| derivation::show(grammar, t))
}

impl Analysis {
    pub(super) fn write_sets(&self, document: &mut Document) -> Result<(), Error> {
        document.heading("First and Follow");
        if self.options.detail.steps {
            self.write_rounds(document)?;
        }
        document.table(self.sets_table(&self.sets, &self.sets));
        Ok(())
    }

    fn write_rounds(&self, document: &mut Document) -> Result<(), Error> {
        let (grammar, Options { k, limits, detail, .. }) = (self.grammar(), &self.options);
        steppable(grammar.nonterminals.len(), "nonterminals")?;
        let mut lookahead = Lookahead { grammar, k: *k, words_left: limits.max_words };
        let rounds = lookahead.rounds().ok_or(Error::too_many_words(*limits))?;
        let mut table = Table::new(["round", "set", "gains"]);
        for (round, [before, after]) in (1..).zip(rounds.array_windows()) {
            let mut label = round.to_string();
            for id in grammar.nonterminals.ids() {
                let first = (Set::First(vec![id.into()]), &after.first[id] - &before.first[id]);
                let follow = (Set::Follow(id.into()), &after.follow[id] - &before.follow[id]);
                for (set, gains) in [first, follow].iter().filter(|(_, gains)| !gains.is_empty()) {
                    let gains = self.braces(gains, SET_WIDTH);
                    table.row([std::mem::take(&mut label), set.name(grammar, *k), gains]);
                }
            }
        }
        document.text(
            "Each round uses the sets of the round before. Follow begins once First has settled.",
        );
        document.frames(*detail, rounds.len(), table, |round| {
            let table = self.sets_table(&rounds[round], &rounds[round.saturating_sub(1)]);
            let caption = match round {
                0 => "Every set starts empty.".into(),
                _ if round + 1 == rounds.len() => format!("Round {round}. The next adds nothing."),
                _ => format!("Round {round}."),
            };
            Step { caption, picture: Document { blocks: vec![Block::Table(table)] } }
        });
        Ok(())
    }

    /// The cells that differ from `before` are marked.
    fn sets_table(&self, sets: &SetsK, before: &SetsK) -> Table {
        let index =
            if self.options.k == 1 { String::new() } else { format!("_{}", self.options.k) };
        let header =
            [String::new(), "nullable".into(), format!("First{index}"), format!("Follow{index}")];
        let mut table = Table::new(header);
        for (row, (id, name)) in self.grammar().nonterminals.iter().enumerate() {
            let nullable = if sets.first[id].contains(&Word::new()) { "yes" } else { "no" };
            let [first, follow] =
                [&sets.first, &sets.follow].map(|s| self.braces(&s[id], SET_WIDTH));
            table.row([name, nullable, &first, &follow]);
            table.marked.extend((sets.first[id] != before.first[id]).then_some((row, 2)));
            table.marked.extend((sets.follow[id] != before.follow[id]).then_some((row, 3)));
        }
        table
    }

    /// As `{a, b, ε}`, with short words last, and in lines of about `width`.
    fn braces(&self, words: &Words, width: usize) -> String {
        let mut words = Vec::from_iter(words);
        words.sort_by_key(|word| word.first().is_none_or(|&first| first == END));
        let (mut text, mut column) = (String::new(), 0);
        for word in words.into_iter().map(|word| self.spell(word)) {
            let wraps = column + word.len() > width;
            text += if text.is_empty() {
                ""
            } else if wraps {
                ",\n "
            } else {
                ", "
            };
            column = word.len() + 2 + if wraps { 0 } else { column };
            text += &word;
        }
        format!("{{{text}}}")
    }
}
