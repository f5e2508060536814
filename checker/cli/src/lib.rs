//! The `phasebook` command.

mod commands;
mod exit;
mod io;
mod llvm;
mod mine;

use std::panic::{AssertUnwindSafe, catch_unwind};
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
    // Phases recurse over trees, so they need a large stack. A new thread would give one, but glibc
    // grows any other thread's heap by one system call a page.
    let run = AssertUnwindSafe(|| stacker::grow(STACK_BYTES, || command.run()));
    catch_unwind(run).map_or(exit::Status::Fault.into(), exit::conclude)
}
