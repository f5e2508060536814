//! The subcommands, grouped by who uses them.

mod instructor;
mod language;
mod learner;
mod theory;

use crate::exit::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(flatten)]
    Learner(learner::Command),
    #[command(flatten)]
    Instructor(instructor::Command),
    #[command(flatten)]
    Theory(theory::Command),
    #[command(flatten)]
    Language(language::Command),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Command::Learner(command) => command.run(),
            Command::Instructor(command) => command.run(),
            Command::Theory(command) => command.run(),
            Command::Language(command) => command.run(),
        }
    }
}
