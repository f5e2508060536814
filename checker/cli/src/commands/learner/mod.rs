//! The learner's working loop.

use crate::exit::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self) -> Outcome {
        match self {}
    }
}
