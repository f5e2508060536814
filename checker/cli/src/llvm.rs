//! Reaching LLVM. Loading it takes longer than most commands do, so only `phasebook-llvm` is linked
//! with it, and a command that needs it starts again as that program.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::OnceLock;

use anyhow::Context;
use phasebook_engine::{Compiler, Llvm};

pub static LINKED: OnceLock<&'static Llvm> = OnceLock::new();

/// The reference compiler, with LLVM if this process has it.
pub fn compiler() -> Compiler {
    Compiler::new(LINKED.get().copied())
}

/// Returns only in a process that has LLVM. Call it before reading or writing anything.
pub fn require() -> anyhow::Result<()> {
    if LINKED.get().is_some() {
        return Ok(());
    }
    let program = phasebook_kit::llvm::program()?;
    let error = Command::new(&program).args(std::env::args_os().skip(1)).exec();
    Err(error).with_context(|| format!("cannot start {}", program.display()))
}

/// Like [`require`], but goes on without LLVM where there is none that starts.
pub fn prefer() -> anyhow::Result<()> {
    if LINKED.get().is_none() && phasebook_kit::llvm::inkwell_feature().is_ok() {
        require()
    } else {
        Ok(())
    }
}
