//! How the commands on theory print a document, its notes and its errors.

use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use phasebook_draw::escape;
use phasebook_draw::graph::MAX_DRAWN_PARTS;
use phasebook_explain::{self as explain, Detail, Document, Error, Findings};

use crate::exit::{Outcome, Status, wrong_call, wrong_input};
use crate::io::{self, Source};

#[derive(clap::Args)]
pub struct Output {
    /// Show the steps of each construction
    #[arg(long)]
    steps: bool,
    /// Put drawings in Markdown and LaTeX too
    #[arg(long)]
    draw: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "tex")]
    Latex,
    Html,
    /// The last drawing alone
    Svg,
    /// The last drawing alone, for Graphviz
    Dot,
}

impl Output {
    pub fn new(format: Format) -> Output {
        Output { steps: false, draw: false, format }
    }

    pub fn detail(&self) -> Detail {
        let draws = self.draw || matches!(self.format, Format::Html | Format::Svg | Format::Dot);
        Detail { steps: self.steps, drawings: draws, frames: false }
    }

    /// Prints what was found in a grammar, or why it was refused.
    pub fn report(&self, source: &Source, analysis: Result<impl Findings, Error>) -> Outcome {
        let findings = match analysis {
            Ok(findings) => findings,
            Err(error) => return refuse(source, &error),
        };
        warn(source, findings.notes());
        self.print(|| findings.for_scripts(), || findings.for_people())?;
        Ok(Status::success_if(!findings.rejects()))
    }

    /// Prints whichever of the two the format calls for.
    pub fn print(
        &self,
        summary: impl FnOnce() -> serde_json::Value,
        document: impl FnOnce() -> Result<Document, Error>,
    ) -> anyhow::Result<()> {
        match self.format {
            Format::Json => io::print_json(&summary()),
            _ => self.print_document(&document().map_err(wrong_input)?),
        }
    }

    pub fn print_document(&self, document: &Document) -> anyhow::Result<()> {
        let drawing = || {
            let ways = "a tree needs `--parse` or `--why`, and an LR automaton `--show items`";
            document
                .drawing()
                .ok_or_else(|| wrong_call(format!("there is nothing to draw: {ways}")))
        };
        let text = match self.format {
            Format::Text | Format::Json if self.draw => {
                return Err(wrong_call("`--draw` needs `--format markdown` or `--format latex`"));
            }
            Format::Text | Format::Json => document.render(explain::Format::Text),
            Format::Markdown => document.render(explain::Format::Markdown),
            Format::Latex => document.render(explain::Format::Latex),
            Format::Html => {
                format!("<meta charset=\"utf-8\">\n{}", document.render(explain::Format::Html))
            }
            Format::Dot => drawing()?.dot(),
            Format::Svg => drawing()?.svg().map(|svg| svg + "\n").ok_or_else(|| {
                let size = format!("more than {MAX_DRAWN_PARTS} nodes and edges");
                wrong_input(format!("the drawing has {size}; `--format dot` has no limit"))
            })?,
        };
        Ok(io::print(text)?)
    }
}

/// Shows an error on its place in the source.
pub fn refuse(source: &Source, error: &Error) -> Outcome {
    io::note(error.render(&source.name, &source.text, io::use_colour(std::io::stderr())));
    Ok(Status::WrongInput)
}

pub fn warn(source: &Source, notes: &[impl ToString]) {
    for note in notes {
        io::note(format!("warning: {}: {}", source.name, escape::text(&note.to_string())));
    }
}

/// A parser for one of `words`, which `--help` then lists.
pub fn one_of<T>(words: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = String> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(words).try_map(|word| word.parse())
}
