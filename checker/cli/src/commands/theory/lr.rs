use std::path::PathBuf;

use phasebook_explain::lr::{Analysis, Method, Options, Part};
use phasebook_explain::{Limits, MAX_STATES};
use phasebook_pipeline::theory::Theory;

use super::output::{Output, one_of};
use super::phases::run_on;
use crate::exit::Outcome;
use crate::io::Source;
use crate::mine::MineOption;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  phasebook lr parser.y
  echo 'E -> E + T | T; T -> id' | phasebook lr - --method slr --parse 'id + id'
  phasebook lr expr.txt --show items --format svg > automaton.svg")]
pub struct Arguments {
    /// In textbook notation, or a yacc or bison file
    file: PathBuf,
    #[arg(long, default_value = "lalr", ignore_case = true, value_parser = one_of::<Method>(Method::WORDS))]
    method: Method,
    /// Parse a sentence bottom-up, step by step
    #[arg(long, value_name = "SENTENCE", allow_hyphen_values = true)]
    parse: Option<String>,
    /// The parts to print
    #[arg(long, value_delimiter = ',', value_parser = one_of::<Part>(Part::WORDS))]
    show: Vec<Part>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    mine: MineOption,
    /// Give up on an automaton with more states
    #[arg(long, value_name = "N", default_value_t = MAX_STATES)]
    max_states: usize,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let source = Source::read(&self.file)?;
        let route: &[&str] = match self.method {
            Method::Lr0 | Method::Slr => &["first-follow", "slr"],
            Method::Lalr => &["first-follow", "lalr"],
            Method::Lr1 => &["first-follow"],
        };
        let cases = std::slice::from_ref(&source.text);
        run_on(self.mine.open(route)?, cases, |theory| self.explain(theory, &source))
    }

    fn explain(self, theory: &Theory, source: &Source) -> Outcome {
        let options = Options {
            method: self.method,
            show: self.show,
            sentence: self.parse,
            detail: self.output.detail(),
            limits: Limits { max_states: self.max_states, ..Limits::default() },
        };
        self.output.report(source, Analysis::new(theory, &source.text, options))
    }
}
