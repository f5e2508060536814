//! The commands on patterns, scanners and grammars.

use crate::exit::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self) -> Outcome {
        match self {}
    }
}
