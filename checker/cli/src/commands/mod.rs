//! The subcommands, grouped by who uses them.
//!
//! Each group has `defer`, so that start-up builds the options of one command, not of all. A
//! command is therefore described on its variant: a doc comment on a struct of its options would
//! replace that description.

mod book;
mod instructor;
mod language;
mod learner;
mod theory;

pub use learner::current_kit;

use crate::exit::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(flatten)]
    Learner(learner::Command),
    #[command(flatten)]
    Book(book::Command),
    #[command(flatten)]
    Instructor(instructor::Command),
    #[command(flatten)]
    Theory(theory::Command),
    #[command(flatten)]
    Language(language::Command),
    /// Print a script that makes your shell complete phasebook's commands
    #[command(
        after_help = "Example:\n  phasebook completions bash > ~/.local/share/bash-completion/completions/phasebook"
    )]
    Completions { shell: clap_complete::Shell },
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Command::Learner(command) => command.run(),
            Command::Book(command) => command.run(),
            Command::Instructor(command) => command.run(),
            Command::Theory(command) => command.run(),
            Command::Language(command) => command.run(),
            Command::Completions { shell } => completions(shell),
        }
    }
}

fn completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    let mut command = <crate::Cli as clap::CommandFactory>::command();
    clap_complete::generate(shell, &mut command, "phasebook", &mut script);
    crate::io::print(String::from_utf8(script)?)?;
    Ok(crate::exit::Status::Success)
}
