//! The Rust compiler that this machine's `rustc` stands for.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use crate::files;

#[derive(Serialize, Deserialize)]
pub struct Toolchain {
    pub sysroot: PathBuf,
    /// As `rustc -vV` prints it.
    pub version: String,
}

impl Toolchain {
    pub fn find() -> anyhow::Result<Toolchain> {
        let ask = |question: &str| {
            // From the root folder, where no submission's rust-toolchain.toml can choose it.
            let output = Command::new("rustc").arg(question).current_dir("/").output();
            let output = output.context("cannot run rustc; install Rust from https://rustup.rs")?;
            ensure!(output.status.success(), "rustc: {}", String::from_utf8_lossy(&output.stderr));
            Ok(String::from_utf8(output.stdout)?.trim_end().to_owned())
        };
        Ok(Toolchain { sysroot: ask("--print=sysroot")?.into(), version: ask("-vV")? })
    }

    /// As [`Toolchain::find`], but with the answer kept in `file`: asking takes a fifth of a check.
    pub(crate) fn recall(file: &Path) -> anyhow::Result<Toolchain> {
        let kept: Option<(Toolchain, String)> =
            std::fs::read(file).ok().and_then(|json| serde_json::from_slice(&json).ok());
        if let Some((toolchain, circumstances)) = kept
            && toolchain.circumstances() == circumstances
        {
            return Ok(toolchain);
        }
        let toolchain = Toolchain::find()?;
        files::write(file, serde_json::to_vec(&(&toolchain, toolchain.circumstances()))?)?;
        Ok(toolchain)
    }

    pub fn rustc(&self) -> PathBuf {
        self.sysroot.join("bin/rustc")
    }

    /// Changes when the compiler is updated or removed, or when another is chosen.
    fn circumstances(&self) -> String {
        let rustup_settings = self.sysroot.join("../../settings.toml");
        let files = [which::which("rustc").unwrap_or_default(), self.rustc(), rustup_settings];
        let stamps = files.map(|file| (file.metadata().and_then(|it| it.modified()).ok(), file));
        let choices = ["RUSTUP_TOOLCHAIN", "RUSTUP_HOME"].map(std::env::var_os);
        format!("{stamps:?} {choices:?}")
    }
}
