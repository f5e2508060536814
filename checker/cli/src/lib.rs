//! The `phasebook` command.

mod commands;
mod exit;
mod io;

use std::process::ExitCode;

use clap::Parser;
use phasebook_core::runtime::STACK_BYTES;

/// A compiler-construction course: learn each phase, check your own, grade a class.
#[derive(Parser)]
#[command(name = "phasebook", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    // Phases recurse over trees, and the main thread's stack is not ours to size.
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| command.run());
    match thread.map(|thread| thread.join()) {
        Ok(Ok(result)) => exit::conclude(result),
        Ok(Err(_panic)) => exit::Status::Fault.into(),
        Err(error) => exit::conclude(Err(error.into())),
    }
}
