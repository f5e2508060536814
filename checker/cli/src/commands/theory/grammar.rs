use std::num::NonZeroUsize;
use std::path::PathBuf;

use phasebook_core::theory::Goal;
use phasebook_explain::grammar::{Analysis, Convention, Options, Part};
use phasebook_explain::{Limits, MAX_GRAMMAR_SIZE, MAX_WORDS};
use phasebook_pipeline::theory::Theory;

use super::output::{Output, one_of};
use super::phases::run_on;
use crate::exit::Outcome;
use crate::io::Source;
use crate::mine::MineOption;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("sets").multiple(true), after_help = "Examples:
  echo 'S -> a S b | ε' | phasebook grammar -
  phasebook grammar expr.txt -k 2 --convention end-marker
  phasebook grammar expr.txt --follow T --why '+'
  phasebook grammar expr.txt --remove-left-recursion --parse 'id + id'")]
pub struct Arguments {
    /// In textbook notation, or a yacc or bison file
    file: PathBuf,
    /// How many terminals to look ahead
    #[arg(short, value_name = "N", default_value = "1")]
    k: NonZeroUsize,
    /// Whether a word of First that is shorter than k stays as it is, or ends in #
    #[arg(long, default_value = "epsilon", value_parser = one_of::<Convention>(Convention::WORDS))]
    convention: Convention,
    /// Give First of a string of symbols, with a derivation for each word
    #[arg(long, value_name = "SYMBOLS", group = "sets", allow_hyphen_values = true)]
    first: Vec<String>,
    /// Give Follow of any symbol, with a derivation for each word
    #[arg(long, value_name = "SYMBOL", group = "sets", allow_hyphen_values = true)]
    follow: Vec<String>,
    /// Say why WORD is in the set of --first or --follow, or why not
    #[arg(long, value_name = "WORD", requires = "sets", allow_hyphen_values = true)]
    why: Option<String>,
    /// Parse a sentence top-down, step by step
    #[arg(long, value_name = "SENTENCE", allow_hyphen_values = true)]
    parse: Option<String>,
    /// First remove left recursion
    #[arg(long)]
    remove_left_recursion: bool,
    /// First factor out common prefixes
    #[arg(long)]
    left_factor: bool,
    /// The parts to print
    #[arg(long, value_delimiter = ',', value_parser = one_of::<Part>(Part::WORDS))]
    show: Vec<Part>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    mine: MineOption,
    /// Give up on sets with more words in all
    #[arg(long, value_name = "N", default_value_t = MAX_WORDS)]
    max_words: usize,
    /// Give up on a transformed grammar with more symbols
    #[arg(long, value_name = "N", default_value_t = MAX_GRAMMAR_SIZE)]
    max_size: usize,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let source = Source::read(&self.file)?;
        let goals = [
            self.remove_left_recursion.then_some(Goal::NoLeftRecursion),
            self.left_factor.then_some(Goal::LeftFactored),
        ];
        let goals: Vec<Goal> = goals.into_iter().flatten().collect();
        let mut route = Vec::from_iter((!goals.is_empty()).then_some("transform"));
        route.extend(["first-follow", "ll1"]);
        route.extend((self.k.get() > 1).then_some("first-follow-k"));
        // An exam finds its exercise's other arguments in comments.
        let arguments =
            goals.iter().map(|goal| format!("goal = {goal}")).chain([format!("k = {}", self.k)]);
        let cases = Vec::from_iter(arguments.map(|line| format!("// {line}\n{}", source.text)));
        run_on(self.mine.open(&route)?, &cases, |theory| self.explain(theory, &source, goals))
    }

    fn explain(self, theory: &Theory, source: &Source, transforms: Vec<Goal>) -> Outcome {
        let options = Options {
            k: self.k.get(),
            convention: self.convention,
            transforms,
            show: self.show,
            first: self.first,
            follow: self.follow,
            why: self.why,
            sentence: self.parse,
            detail: self.output.detail(),
            limits: Limits {
                max_words: self.max_words,
                max_size: self.max_size,
                ..Limits::default()
            },
        };
        self.output.report(source, Analysis::new(theory, &source.text, options))
    }
}
