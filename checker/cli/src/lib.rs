//! The `phasebook` command.

mod commands;
mod exit;
mod io;
mod llvm;
mod mine;

use std::process::ExitCode;

use clap::Parser;
use phasebook_core::runtime::STACK_BYTES;

/// A compiler-construction course: learn each phase, check your own, grade a class.
#[derive(Parser)]
#[command(name = "phasebook", bin_name = "phasebook", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// `linked` is LLVM, in the program that has it.
pub fn main(linked: Option<&'static phasebook_engine::Llvm>) -> ExitCode {
    if let Some(linked) = linked {
        llvm::LINKED.get_or_init(|| linked);
    }
    let command = Cli::parse_from(mine::attach_ids(std::env::args_os())).command;
    // Phases recurse over trees, and the main thread's stack is not ours to size.
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| command.run());
    match thread.map(|thread| thread.join()) {
        Ok(Ok(result)) => exit::conclude(result),
        Ok(Err(_panic)) => exit::Status::Fault.into(),
        Err(error) => exit::conclude(Err(error.into())),
    }
}
