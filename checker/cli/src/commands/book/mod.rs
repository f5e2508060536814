//! The book: serving it, and building it with mdBook.

mod cell;
mod preprocessor;
mod serve;

use crate::exit::Outcome;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Serve the book on this machine, with live cells and, inside a kit, your progress
    Serve(serve::Serve),
    #[command(hide = true)]
    MdbookPreprocessor(preprocessor::Preprocessor),
    #[command(hide = true)]
    Cell(cell::RunCell),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Command::Serve(command) => command.run(),
            Command::MdbookPreprocessor(command) => command.run(),
            Command::Cell(command) => command.run(),
        }
    }
}
