use phasebook_explain::regex::{Analysis, Options, Stage};
use phasebook_explain::{Limits, MAX_STATES};
use phasebook_pipeline::theory::Theory;

use super::output::{Output, one_of, refuse, warn};
use super::phases::run_on;
use crate::exit::{Outcome, Status};
use crate::io::Source;
use crate::mine::MineOption;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  phasebook regex '(a|b)*abb' --match ababb
  phasebook regex '(a|b)*abb' --steps
  phasebook regex '(a|b)*abb' --show nfa --format svg > nfa.svg
  phasebook regex '(a ∪ b)*' --equivalent '(a*b*)*'")]
pub struct Arguments {
    /// In flex's syntax, or with the textbook's ε, ∅, ∪ and ·
    #[arg(allow_hyphen_values = true)]
    pattern: String,
    /// Say whether the whole of TEXT matches
    #[arg(long = "match", value_name = "TEXT", allow_hyphen_values = true)]
    matches: Vec<String>,
    /// Compare with another pattern, and give the shortest word that tells them apart
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
    equivalent: Option<String>,
    /// The stages to print
    #[arg(long, value_delimiter = ',', value_parser = one_of::<Stage>(Stage::WORDS))]
    show: Vec<Stage>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    mine: MineOption,
    /// Give up on a DFA with more states
    #[arg(long, value_name = "N", default_value_t = MAX_STATES)]
    max_states: usize,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let mine = self.mine.open(&["regex-parse", "thompson", "subset", "minimize"])?;
        let patterns = Vec::from_iter([&self.pattern].into_iter().chain(&self.equivalent).cloned());
        run_on(mine, &patterns, |theory| self.explain(theory, patterns.clone()))
    }

    fn explain(self, theory: &Theory, patterns: Vec<String>) -> Outcome {
        let limits = Limits { max_states: self.max_states, ..Limits::default() };
        let mut analyses = Vec::new();
        for text in patterns {
            let source = Source { name: "pattern".into(), text };
            match Analysis::new(theory, &source.text, limits) {
                Ok(analysis) => {
                    warn(&source, &analysis.notes());
                    analyses.push(analysis);
                }
                Err(error) => return refuse(&source, &error),
            }
        }
        let (analysis, other) = (&analyses[0], analyses.get(1));
        let options =
            Options { show: self.show, matches: self.matches, other, detail: self.output.detail() };
        self.output.print(|| analysis.summary(&options), || analysis.document(&options))?;
        Ok(Status::Success)
    }
}
