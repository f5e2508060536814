//! The release archive: the programs, the manual, and sample programs.

use std::process::Command;

use crate::workspace::{self, root, run};

/// The manual, and the pages that it links to.
const MANUAL: &[&str] = &[
    "README.md",
    "docs",
    "chapters/book/language.md",
    "exercises/examples/first_follow.py",
    "ARCHITECTURE.md",
    "CONTRIBUTING.md",
    "CHANGELOG.md",
    "LICENSE",
];

pub fn make() -> anyhow::Result<()> {
    let phasebook = workspace::build()?;
    let name = format!(
        "phasebook-{}-{}-{}",
        env!("CARGO_PKG_VERSION"),
        std::env::consts::ARCH,
        std::env::consts::OS
    );
    let staging = tempfile::tempdir()?;
    let folder = staging.path().join(&name);
    std::fs::create_dir(&folder)?;

    let with_llvm =
        workspace::llvm_feature("phasebook").map(|_| phasebook.with_file_name("phasebook-llvm"));
    run(Command::new("cp").arg(&phasebook).args(with_llvm).arg(&folder))?;
    run(Command::new("cp")
        .current_dir(root())
        .args(["-R", "--parents"])
        .args(MANUAL)
        .arg(&folder))?;
    run(Command::new("cp").arg("-R").arg(root().join("checker/cli/samples")).arg(&folder))?;

    let archive = root().join(format!("target/dist/{name}.tar.gz"));
    std::fs::create_dir_all(root().join("target/dist"))?;
    run(Command::new("tar").arg("-czf").arg(&archive).arg("-C").arg(staging.path()).arg(name))?;
    println!("{}", archive.display());
    Ok(())
}
