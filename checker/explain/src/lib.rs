//! Step-by-step accounts of automata, scanners and grammars.
//!
//! Each module has an `Analysis`, made from a text and a set of phases. It gives a [`Document`] for
//! people, and a JSON summary for scripts. The phases may be a student's, so whatever they return is
//! verified before it is used.
//!
//! ```
//! use phasebook_explain::{Format, Limits, regex};
//! use phasebook_pipeline::theory::Theory;
//!
//! let analysis = regex::Analysis::new(&Theory::reference(), "(a|b)*abb", Limits::default())?;
//! let document = analysis.document(&regex::Options::default())?;
//! assert!(document.render(Format::Text).contains("minimal DFA has 4"));
//! # Ok::<(), phasebook_explain::Error>(())
//! ```

/// Defines an enum of options, each of which is named by a word.
#[macro_export]
macro_rules! choices {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)+
        }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant),+];
            pub const WORDS: &[&str] = &[$($word),+];

            pub fn word(self) -> &'static str {
                Self::WORDS[self as usize]
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(word: &str) -> Result<Self, String> {
                let found = Self::ALL.iter().find(|choice| choice.word().eq_ignore_ascii_case(word));
                found.copied().ok_or_else(|| format!("expected one of {}", Self::WORDS.join(", ")))
            }
        }
    };
}

mod document;
pub mod grammar;
pub mod lex;
pub mod lr;
pub mod regex;
mod trace;

use std::fmt;
use std::ops::Range;

use phasebook_core::text::{Malformed, ReadError};
use phasebook_draw::diagnostic::Report;

pub use document::{Block, Document, Format, Step, Steps};

pub const MAX_STATES: usize = 100_000;
pub const MAX_WORDS: usize = 1_000_000;
pub const MAX_GRAMMAR_SIZE: usize = 100_000;
/// Steps are shown for at most this many states or nonterminals.
pub const MAX_STEPPED: usize = 200;
/// At most this many conflicts are listed. All are counted.
pub const MAX_LISTED_CONFLICTS: usize = 1_000;

/// Where a construction that explodes is stopped.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The states of a DFA or an LR automaton.
    pub max_states: usize,
    /// The words of all First_k and Follow_k sets.
    pub max_words: usize,
    /// The symbols of a transformed grammar.
    pub max_size: usize,
}

/// How much a document shows of each construction.
#[derive(Clone, Copy, Debug, Default)]
pub struct Detail {
    pub steps: bool,
    pub drawings: bool,
    /// Whether [`Steps`] have a frame for each step, for a reader to go through.
    pub frames: bool,
}

/// What the top-down and the bottom-up analysis of a grammar both have to tell.
pub trait Findings {
    /// What was assumed in reading the grammar, and what was left out of it.
    fn notes(&self) -> &[String];
    /// Whether a sentence was given, and rejected.
    fn rejects(&self) -> bool;
    fn for_scripts(&self) -> serde_json::Value;
    fn for_people(&self) -> Result<Document, Error>;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    pub message: String,
    /// The bytes of the pattern or file that are at fault.
    pub span: Option<Range<usize>>,
    /// The commands' flag that raises the limit that was passed. Where there are no flags, as in a
    /// notebook's cell, clear it before the error is shown.
    pub flag: Option<&'static str>,
}

impl Error {
    /// With the place underlined in `source`, if it has one.
    pub fn render(&self, name: &str, source: &str, colour: bool) -> String {
        let Some(span) = self.span.clone() else { return format!("error: {self}") };
        let message = &self.to_string();
        let report = Report { message, labels: vec![(span, "")], ..Report::default() };
        report.render(name, source, colour)
    }

    fn new(message: impl Into<String>) -> Error {
        Error { message: message.into(), span: None, flag: None }
    }

    fn on_line(source: &str, error: ReadError) -> Error {
        // The readers take a lone carriage return as a line's end, but an excerpt does not.
        if source.lines().any(|line| line.contains('\r')) {
            return Error::new(error.to_string());
        }
        let ReadError { line, message } = error;
        let mut lines = source.split_inclusive('\n');
        let start: usize = lines.by_ref().take(line.saturating_sub(1)).map(str::len).sum();
        let span = lines.next().map(|text| start..start + text.trim_end().len());
        Error { message, span, flag: None }
    }

    fn too_many_states(what: &str, limits: Limits) -> Error {
        let limit = limits.max_states;
        Error::past_limit(format!("{what} grows past the limit of {limit} states"), "--max-states")
    }

    fn too_many_words(limits: Limits) -> Error {
        let limit = limits.max_words;
        Error::past_limit(format!("the sets grow past the limit of {limit} words"), "--max-words")
    }

    fn past_limit(message: String, flag: &'static str) -> Error {
        Error { flag: Some(flag), ..Error::new(message) }
    }
}

/// Blames a phase for what its verifier found.
fn verified(phase: &str, result: Result<(), Malformed>) -> Result<(), Error> {
    result.map_err(|why| Error::new(format!("the result of `{phase}` is malformed: {why}")))
}

fn steppable(count: usize, what: &str) -> Result<(), Error> {
    if count <= MAX_STEPPED {
        return Ok(());
    }
    Err(Error::new(format!(
        "steps are shown for up to {MAX_STEPPED} {what}, and there are {count}"
    )))
}

/// People see only a few, unless they ask for the conflicts.
fn conflicts_to_list(is_asked: bool) -> usize {
    if is_asked { MAX_LISTED_CONFLICTS } else { 10 }
}

fn note_unlisted(document: &mut Document, conflicts: usize, is_asked: bool) {
    let listed = conflicts_to_list(is_asked);
    if conflicts > listed {
        document.text(format!("Those are the first {listed}."));
        if !is_asked {
            document.tip("`--show conflicts` lists more.");
        }
    }
}

/// As `1 state` or `2 states`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Text in quotes, with escapes for what cannot be seen.
fn quoted(bytes: &[u8]) -> String {
    str::from_utf8(bytes)
        .map_or_else(|_| format!("\"{}\"", bytes.escape_ascii()), |t| format!("{t:?}"))
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { max_states: MAX_STATES, max_words: MAX_WORDS, max_size: MAX_GRAMMAR_SIZE }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)?;
        self.flag.map_or(Ok(()), |flag| write!(f, "; `{flag}` raises it"))
    }
}

impl std::error::Error for Error {}
