//! Finding the checkout, and running programs in it.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

/// `cargo` with the given words as arguments, in the checkout.
pub fn cargo(words: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(root()).args(words.split(' '));
    command
}

pub fn run(command: &mut Command) -> anyhow::Result<()> {
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}

/// Builds the release binaries, and returns the path of `phasebook`.
pub fn build() -> anyhow::Result<PathBuf> {
    run(cargo("build --release --package phasebook").args(llvm_feature("phasebook")))?;
    Ok(root().join("target/release/phasebook"))
}

/// The cargo flag for the LLVM that `./x` found. There is none when xtask is run by itself.
pub fn llvm_feature(package: &str) -> Option<String> {
    std::env::var("PHASEBOOK_LLVM")
        .ok()
        .map(|version| format!("--features={package}/llvm{version}"))
}
