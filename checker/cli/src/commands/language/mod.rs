//! The commands on programs of the course language.

use crate::exit::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self) -> Outcome {
        match self {}
    }
}
