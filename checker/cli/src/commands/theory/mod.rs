//! The commands on patterns, scanners and grammars, and pen-and-paper problems.

mod grammar;
mod lex;
mod lr;
mod output;
mod phases;
mod problem;
mod regex;

use crate::exit::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    Regex(regex::Arguments),
    Lex(lex::Arguments),
    Grammar(grammar::Arguments),
    Lr(lr::Arguments),
    Problem(problem::Arguments),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Command::Regex(arguments) => arguments.run(),
            Command::Lex(arguments) => arguments.run(),
            Command::Grammar(arguments) => arguments.run(),
            Command::Lr(arguments) => arguments.run(),
            Command::Problem(arguments) => arguments.run(),
        }
    }
}
