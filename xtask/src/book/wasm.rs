//! The notebook as WebAssembly.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Context;

use crate::workspace::{root, run};

const TARGET: &str = "wasm32-unknown-unknown";

/// For a machine on which rustup cannot add the target. conda-forge has it for no later Rust.
const CONDA_PACKAGES: [&str; 2] = ["rust=1.96", "rust-std-wasm32-unknown-unknown=1.96"];

pub fn build() -> anyhow::Result<PathBuf> {
    let folder = root().join("target/notebook");
    let words = "rustc --package phasebook-notebook --crate-type cdylib --profile wasm \
                 --ignore-rust-version --target";
    run(toolchain()?
        .current_dir(root())
        .args(words.split(' '))
        .arg(TARGET)
        .arg("--target-dir")
        .arg(&folder))?;
    Ok(folder.join(TARGET).join("wasm/phasebook_notebook.wasm"))
}

/// A cargo that has the target, which is installed if it must be.
pub fn toolchain() -> anyhow::Result<Command> {
    let conda = root().join("target/wasm-toolchain");
    let rustc = conda.join("bin/rustc");
    if !has_target(&rustc) {
        if has_target("rustc".as_ref())
            || run(Command::new("rustup").args(["target", "add", TARGET])).is_ok()
        {
            return Ok(Command::new(env!("CARGO")));
        }
        eprintln!("rustup cannot add {TARGET}, so conda-forge's Rust goes in {}", conda.display());
        let words = ["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"];
        run(Command::new("micromamba").args(words).arg(&conda).args(CONDA_PACKAGES)).with_context(
            || format!("the static site needs Rust's {TARGET} target, from rustup or micromamba"),
        )?;
    }
    let mut cargo = Command::new(conda.join("bin/cargo"));
    // That Rust's own linker for this machine is conda's, which only an activated environment finds.
    cargo.env("RUSTC", rustc).args(["--config", r#"target.'cfg(unix)'.linker="cc""#]);
    Ok(cargo)
}

fn has_target(rustc: &Path) -> bool {
    let printed =
        Command::new(rustc).args(["--print", "target-libdir", "--target", TARGET]).output();
    printed.is_ok_and(|printed| Path::new(String::from_utf8_lossy(&printed.stdout).trim()).is_dir())
}
