//! First and Follow sets.

use fastrand::Rng;
use phasebook_core::theory::{ComputeSets, END, Grammar, Nonterminal, SetsK, Symbol, Word};
use phasebook_explain::grammar::{Analysis, Options, Part};
use phasebook_explain::{Detail, Document};
use phasebook_grammar::first_follow::FirstFollow;
use phasebook_grammar::lookahead::Lookahead;
use phasebook_grammar::notation;
use phasebook_judge::theory::compare;
use phasebook_judge::theory::grammars::Shape;
use phasebook_pipeline::theory::Theory;

use crate::sheet::{Line, Sheet, is_any_of, words};
use crate::{Difficulty, Mistake, Task, search};

pub struct FirstAndFollow {
    grammar: Grammar,
    sets: SetsK,
}

#[derive(Clone, Copy, PartialEq)]
enum Column {
    First,
    Follow,
    Nullable,
}

impl FirstAndFollow {
    /// The difficulty is the number of nonterminals, of nullable ones, and of rounds.
    pub fn new(difficulty: Difficulty, rng: &mut Rng) -> Self {
        let (nonterminals, nullable, rounds) =
            difficulty.pick([(3, 1, 4..=5), (4, 2, 6..=7), (5, 3, 8..=10)]);
        let shape =
            Shape { nonterminals, terminals: nonterminals + 2, alternatives: 2, ..Shape::NULLABLE };
        search(|| {
            let grammar = as_printed(&shape.generate(rng));
            let sets = FirstFollow.compute(&grammar);
            (sets.nullable.len() == nullable).then_some(())?;
            let taken =
                Lookahead { grammar: &grammar, k: 1, words_left: usize::MAX }.rounds()?.len() - 1;
            rounds.contains(&taken).then(|| FirstAndFollow { sets: sets.to_words(), grammar })
        })
    }

    fn nonterminal(&self, line: &Line, name: &str) -> Result<Nonterminal, Mistake> {
        self.grammar
            .nonterminal(&name.to_uppercase())
            .ok_or_else(|| line.unclear(&format!("a nonterminal, not `{name}`")))
    }

    /// In First, the end marker stands for ε, as in the other convention.
    fn add(
        &self,
        found: &mut SetsK,
        line: &Line,
        set: (Column, Nonterminal),
        word: &str,
    ) -> Result<(), Mistake> {
        let unclear = || line.unclear(&format!("a terminal, ε or #, not `{word}`"));
        let word: Word = match notation::symbols(&self.grammar, &[], word).map_err(|_| unclear())?[..]
        {
            [] => vec![],
            [Symbol::Terminal(END)] if set.0 == Column::First => vec![],
            [Symbol::Terminal(terminal)] => vec![terminal],
            _ => return Err(unclear()),
        };
        let sets = if set.0 == Column::Follow { &mut found.follow } else { &mut found.first };
        sets[set.1].insert(word);
        Ok(())
    }
}

/// The grammar without the terminals that no rule has.
pub fn as_printed(grammar: &Grammar) -> Grammar {
    grammar.to_string().parse().expect("a grammar reads back")
}

pub fn worked(grammar: &Grammar, show: &[Part], detail: Detail) -> Document {
    let options = Options { show: show.to_vec(), detail, ..Options::default() };
    let analysis = Analysis::new(&Theory::reference(), &grammar.to_string(), options);
    analysis.and_then(|analysis| analysis.document()).expect("the grammar is small and reduced")
}

fn column(word: &str) -> Option<Column> {
    let word = word.trim_end_matches(['1', '_', '?']);
    [
        (["first", "fi"], Column::First),
        (["follow", "fo"], Column::Follow),
        (["nullable", "null"], Column::Nullable),
    ]
    .into_iter()
    .find_map(|(spellings, column)| is_any_of(word, &spellings).then_some(column))
}

impl Task for FirstAndFollow {
    fn ask(&self, document: &mut Document, _: Detail) {
        document.text("Give First and Follow of each nonterminal. S is the start symbol.");
        document.code(&self.grammar);
    }

    fn notation(&self) -> &'static str {
        "First(X) = {x, y, ε}\nFollow(X) = {z, #}"
    }

    fn work(&self, detail: Detail) -> Document {
        worked(&self.grammar, &[Part::Sets], detail)
    }

    fn answer(&self) -> String {
        self.sets.show(&self.grammar)
    }

    fn check(&self, sheet: &Sheet) -> Result<(), Mistake> {
        let mut found = SetsK::empty(&self.grammar);
        let (cells, lines) = sheet.table(|label| column(label).is_some())?;
        for cell in cells {
            let set = (
                column(cell.column).expect("it is a header"),
                self.nonterminal(cell.line, cell.row)?,
            );
            for word in words(cell.text, "#$✓") {
                match set.0 {
                    Column::Nullable if is_any_of(word, &["no", "n", "false"]) => {}
                    Column::Nullable => _ = found.first[set.1].insert(vec![]),
                    _ => self.add(&mut found, cell.line, set, word)?,
                }
            }
        }
        // Each line is a run of `First X members`, `Follow X members` and `nullable names`.
        for line in lines {
            let (mut kind, mut owner) = (None, None);
            for word in words(&line.text, "#$").into_iter().filter(|&word| word != "->") {
                match (column(word), kind, owner) {
                    (Some(next), ..) => (kind, owner) = (Some(next), None),
                    (None, None, _) => return Err(line.unclear("a set like `First(S) = {a, b}`")),
                    (None, Some(Column::Nullable), _) => {
                        _ = found.first[self.nonterminal(line, word)?].insert(vec![])
                    }
                    (None, Some(_), None) => owner = Some(self.nonterminal(line, word)?),
                    (None, Some(kind), Some(owner)) => {
                        self.add(&mut found, line, (kind, owner), word)?
                    }
                }
            }
        }
        compare::sets(&self.grammar, 1, &self.sets, &found)
    }
}
