use std::io::{Read, Write};
use std::path::PathBuf;

use phasebook_explain::lex::{Analysis, Jam, Listing, Run};
use phasebook_explain::{Detail, Limits, MAX_STATES};
use phasebook_pipeline::theory::Theory;

use super::output::{self, Output, refuse, warn};
use crate::exit::{Outcome, Status, wrong_call, wrong_input};
use crate::io::{self, Source};

/// A table is laid out in memory, so its input is limited. The other formats stream.
const MAX_TABLED_BYTES: u64 = 2 << 20;
const PIECE_BYTES: usize = 128 << 10;

#[derive(clap::Args)]
#[command(
    after_help = "No C is run: `return NAME;`, `BEGIN(X);` and the condition stack are understood.

Examples:
  phasebook lex scanner.l input.c
  phasebook lex scanner.l input.c --format tsv
  cat *.c | phasebook lex scanner.l - --count"
)]
pub struct Arguments {
    spec: PathBuf,
    input: PathBuf,
    /// Print only the number of tokens
    #[arg(long)]
    count: bool,
    /// Show every match and its rule, not only those that return a token
    #[arg(long)]
    steps: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Give up on a scanner with more states
    #[arg(long, value_name = "N", default_value_t = MAX_STATES)]
    max_states: usize,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    /// A line for each token: name, byte offset, byte length
    Tsv,
    Json,
    Markdown,
    Latex,
    /// The scanner's DFA
    Svg,
    /// The scanner's DFA, for Graphviz
    Dot,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        if self.spec == *"-" && self.input == *"-" {
            return Err(wrong_call("the specification and the input cannot both be `-`"));
        }
        if self.steps && (self.count || matches!(self.format, Format::Tsv | Format::Json)) {
            return Err(wrong_call("`--steps` is for tables, not for `--count`, tsv or json"));
        }
        let source = Source::read(&self.spec)?;
        let limits = Limits { max_states: self.max_states, ..Limits::default() };
        let analysis = match Analysis::new(&Theory::reference(), &source.text, limits) {
            Ok(analysis) => analysis,
            Err(error) => return refuse(&source, &error),
        };
        warn(&source, &analysis.notes);
        let format = match self.format {
            _ if self.count => return self.print_count(&analysis),
            Format::Tsv | Format::Json => return self.print_tokens(&analysis),
            Format::Text => output::Format::Text,
            Format::Markdown => output::Format::Markdown,
            Format::Latex => output::Format::Latex,
            Format::Svg => output::Format::Svg,
            Format::Dot => output::Format::Dot,
        };
        let mut input = Vec::new();
        let read = self.open()?.take(MAX_TABLED_BYTES + 1).read_to_end(&mut input);
        if read.map_err(|error| self.unreadable(error))? as u64 > MAX_TABLED_BYTES {
            let limit = MAX_TABLED_BYTES >> 20;
            let ways = "`--format tsv`, `--format json` and `--count` have no limit";
            return Err(wrong_input(format!("a table takes up to {limit} MiB of input; {ways}")));
        }
        let output = Output::new(format);
        let detail = Detail { steps: self.steps, ..output.detail() };
        output.print_document(&analysis.document(&input, detail).map_err(wrong_input)?)?;
        Ok(Status::Success)
    }

    fn print_count(&self, analysis: &Analysis) -> Outcome {
        let is_token =
            analysis.engine.spec.rules.ids().map(|rule| analysis.token(rule, b"?").is_some());
        let weights: Vec<u64> = is_token.map(u64::from).collect();
        let mut count = 0;
        self.stream(analysis, |run, piece, _, is_last| {
            Ok(run.scan(piece, is_last, |rule, _| count += weights[rule.0 as usize]))
        })?;
        io::print(format!("{count}\n"))?;
        Ok(Status::Success)
    }

    fn print_tokens(&self, analysis: &Analysis) -> Outcome {
        let mut listing = Listing::new(analysis, self.format == Format::Json);
        self.stream(analysis, |run, piece, base, is_last| {
            let scanned = run.scan(piece, is_last, |rule, span| {
                listing.add(rule, base + span.start, &piece[span]);
            });
            std::io::stdout().write_all(&listing.text)?;
            listing.text.clear();
            Ok(scanned)
        })?;
        io::print(listing.ending())?;
        Ok(Status::Success)
    }

    /// Gives `scan` the input a piece at a time, with the piece's offset and whether it is the last.
    fn stream(
        &self,
        analysis: &Analysis,
        mut scan: impl FnMut(&mut Run, &[u8], usize, bool) -> std::io::Result<Result<usize, Jam>>,
    ) -> anyhow::Result<()> {
        let (mut input, mut run) = (self.open()?, analysis.engine.start());
        let (mut piece, mut base) = (Vec::new(), 0);
        while !run.is_over {
            // A match that spans pieces is scanned again, so the piece doubles each time.
            let wanted = PIECE_BYTES.max(piece.len());
            piece.reserve(wanted);
            let read = input.by_ref().take(wanted as u64).read_to_end(&mut piece);
            let is_last = read.map_err(|error| self.unreadable(error))? < wanted;
            let scanned = scan(&mut run, &piece, base, is_last)?;
            let name = self.input.display();
            let done = scanned.map_err(|jam| {
                wrong_input(format!("{name}: byte {}: {}", base + jam.at, jam.cause))
            })?;
            piece.drain(..done);
            base += done;
        }
        Ok(())
    }

    fn open(&self) -> anyhow::Result<Box<dyn Read>> {
        io::open(&self.input).map_err(|error| self.unreadable(error))
    }

    fn unreadable(&self, error: std::io::Error) -> anyhow::Error {
        wrong_call(format!("cannot read {}: {error}", self.input.display()))
    }
}
