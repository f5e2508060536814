//! A flex specification, and what it makes of a text.

use std::borrow::Cow;

use phasebook_core::text::ReadError;
use phasebook_core::theory::{Dfa, Token};
use phasebook_draw::table::Table;
use phasebook_pipeline::theory::Theory;
use phasebook_scanner::automata::{Automata, Refusal, Tools};
use phasebook_scanner::engine::Engine;
use phasebook_scanner::flex::{self, INITIAL, Return};

use crate::regex::{dfa_graph, dfa_table, number};
use crate::{Detail, Document, Error, Limits, quoted};

pub use phasebook_scanner::engine::{Jam, Run};

pub struct Analysis {
    pub engine: Engine,
    /// The rules that can never match or whose C is not understood, and likely slips.
    pub notes: Vec<ReadError>,
    /// The DFA that scanning begins with.
    first_dfa: Dfa,
}

impl Analysis {
    pub fn new(theory: &Theory, source: &str, limits: Limits) -> Result<Analysis, Error> {
        let spec = flex::read(source).map_err(|error| Error::on_line(source, error))?;
        let tools = Tools {
            parser: &*theory.regex_parse,
            thompson: &*theory.thompson,
            subset: &*theory.subset,
            minimize: &*theory.minimize,
            max_states: limits.max_states,
        };
        let automata = Automata::new(&spec, &tools).map_err(|refusal| match refusal {
            Refusal::Pattern(error) => Error::on_line(source, error),
            Refusal::TooManyStates => Error::too_many_states("the scanner", limits),
        })?;
        let matching = automata.matching_rules(&spec);
        let written = spec.rules.iter().filter(|&(id, _)| id != spec.default_rule());
        let notes = written.filter_map(|(id, rule)| {
            let remark = match (matching.contains(&id), rule.action.does_more) {
                (false, _) => "can never match: other rules always win",
                (true, true) => "has an action that does more than `return` and `BEGIN`",
                (true, false) => return None,
            };
            Some(ReadError {
                line: rule.line,
                message: format!("the rule `{}` {remark}", rule.text),
            })
        });
        let mut notes = Vec::from_iter(notes.chain(spec.notes.iter().cloned()));
        notes.sort_by_key(|note| note.line);
        let first_dfa = automata.dfas[automata.starts[INITIAL][1]].clone();
        Ok(Analysis { engine: Engine::new(spec, automata), notes, first_dfa })
    }

    /// The name of the token that `rule` returns for `text`, if it returns one.
    pub fn token(&self, rule: Token, text: &[u8]) -> Option<Cow<'_, str>> {
        match self.engine.spec.rules[rule].action.returns.as_ref()? {
            Return::Name(name) => Some(name.into()),
            Return::FirstByte => Some(format!("'{}'", text.first()?.escape_ascii()).into()),
            Return::EndOfInput => None,
        }
    }

    /// The tokens of `input`. With steps: every match, and the rule that made it.
    pub fn document(&self, input: &[u8], detail: Detail) -> Result<Document, Error> {
        let mut document = Document::default();
        if detail.drawings {
            document.heading("The DFA of INITIAL");
            document.text("Under an accepting state is the number of its rule, counted from 0.");
            document.table(dfa_table(&self.first_dfa, number));
            document.draw(detail, || dfa_graph(&self.first_dfa, number));
            document.heading("Tokens");
        }
        let header = ["token", "text", "line", "column", "rule"];
        let mut table = Table::new(&header[..4 + usize::from(detail.steps)]).align_right([2, 3]);
        let mut place = Place::default();
        let scanned = self.engine.start().scan(input, true, |id, span| {
            let (text, rule) = (&input[span], &self.engine.spec.rules[id]);
            let token = self.token(id, text);
            if token.is_some() || detail.steps {
                let [line, column] = [place.line, place.column].map(|at| (at + 1).to_string());
                let cells = [token.unwrap_or("-".into()).into(), quoted(text), line, column];
                table.row(cells.into_iter().chain(detail.steps.then(|| rule.text.clone())));
            }
            place.pass(text);
        });
        scanned.map_err(|jam| Error::new(format!("{place}: {}", jam.cause)))?;
        if detail.steps {
            let caption =
                |row: &[String]| format!("The longest match is {}, by {}.", row[1], row[4]);
            document.steps(detail, table.clone(), |row| (caption(&table.rows[row]), None));
        } else {
            document.table(table);
        }
        Ok(document)
    }
}

/// Tokens for scripts, written as they come: tab-separated lines, or one JSON object.
pub struct Listing<'a> {
    analysis: &'a Analysis,
    is_json: bool,
    count: u64,
    /// What has been written. It may be emptied at any time.
    pub text: Vec<u8>,
}

#[derive(serde::Serialize)]
struct Listed<'a> {
    name: &'a str,
    offset: usize,
    length: usize,
    text: &'a str,
}

impl<'a> Listing<'a> {
    pub fn new(analysis: &'a Analysis, is_json: bool) -> Self {
        let text = if is_json { "{\"tokens\": [" } else { "" }.into();
        Listing { analysis, is_json, count: 0, text }
    }

    #[inline]
    pub fn add(&mut self, rule: Token, offset: usize, text: &[u8]) {
        let Some(name) = self.analysis.token(rule, text) else { return };
        if self.is_json {
            let (length, text) = (text.len(), &String::from_utf8_lossy(text));
            self.text.extend(if self.count == 0 { "\n  " } else { ",\n  " }.bytes());
            let listed = Listed { name: &name, offset, length, text };
            serde_json::to_writer(&mut self.text, &listed).expect("memory takes any write");
        } else {
            self.text.extend(name.as_bytes());
            for number in [offset, text.len()] {
                self.text.push(b'\t');
                self.text.extend(itoa::Buffer::new().format(number).as_bytes());
            }
            self.text.push(b'\n');
        }
        self.count += 1;
    }

    pub fn ending(self) -> String {
        let notes =
            serde_json::Value::from_iter(self.analysis.notes.iter().map(ToString::to_string));
        let json = format!("\n], \"count\": {}, \"warnings\": {notes}}}\n", self.count);
        if self.is_json { json } else { String::new() }
    }
}

/// Counted from 0, in characters.
#[derive(Default)]
struct Place {
    line: usize,
    column: usize,
}

impl Place {
    fn pass(&mut self, text: &[u8]) {
        for &byte in text {
            let continues_character = byte & 0xc0 == 0x80;
            self.line += usize::from(byte == b'\n');
            self.column =
                if byte == b'\n' { 0 } else { self.column + usize::from(!continues_character) };
        }
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "line {}, column {}", self.line + 1, self.column + 1)
    }
}
