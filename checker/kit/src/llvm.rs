//! Finding out about LLVM, which only the program `phasebook-llvm` is linked with.

use std::path::PathBuf;
use std::process::Command;

use anyhow::ensure;

/// What a kit names where there is no LLVM to ask about.
pub(crate) const USUAL_INKWELL_FEATURE: &str = "llvm19-1-prefer-dynamic";

pub fn program() -> anyhow::Result<PathBuf> {
    let program = std::env::current_exe()?.with_file_name("phasebook-llvm");
    ensure!(
        program.is_file(),
        "it needs LLVM, and this phasebook was built without it\n\
         To get it, run `./x build` in a checkout; or install LLVM 19 (Debian: llvm-19-dev), \
         and add `--features llvm19` to `cargo install`."
    );
    Ok(program)
}

/// The feature of inkwell that matches the LLVM on this machine.
pub fn inkwell_feature() -> anyhow::Result<String> {
    let output = Command::new(program()?).arg("inkwell-feature").output()?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "it needs LLVM, which does not start: {complaint}");
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}
