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
#[command(defer = true)]
pub enum Command {
    /// Turn a pattern into its NFA, DFA and minimal DFA
    Regex(regex::Arguments),
    /// Scan a text with a flex specification
    Lex(lex::Arguments),
    /// Find a grammar's First and Follow sets, its LL table and its conflicts
    Grammar(grammar::Arguments),
    /// Build a grammar's LR automaton and table, with an example of each conflict
    Lr(lr::Arguments),
    /// Make a pen-and-paper problem, work it, or check a typed answer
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
