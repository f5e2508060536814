//! Checks the release binary against outside test files, whose answers come from other tools.

mod programs;
mod theory;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};

use crate::workspace;

pub fn check(data: &Path) -> anyhow::Result<()> {
    let mut suite = Suite { phasebook: workspace::build()?, passed: 0, failed: 0 };
    theory::check(&mut suite, data)?;
    programs::check(&mut suite, &data.join("programs"))?;
    println!("conformance: {} passed, {} failed", suite.passed, suite.failed);
    ensure!(suite.failed == 0, "the product does not conform");
    Ok(())
}

struct Suite {
    phasebook: PathBuf,
    passed: usize,
    failed: usize,
}

impl Suite {
    /// What `phasebook` prints, or its complaint if it fails.
    fn output(&self, args: &[&str]) -> anyhow::Result<String> {
        let output = Command::new(&self.phasebook).args(args).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8(output.stdout)?)
    }

    fn record(&mut self, case: &str, result: anyhow::Result<()>) {
        match result {
            Ok(()) => self.passed += 1,
            Err(why) => {
                self.failed += 1;
                println!("FAIL {case}: {why:#}");
            }
        }
    }
}

/// The files of `folder` that end in `extension`, sorted. Finding none is an error.
fn files(folder: &Path, extension: &str) -> anyhow::Result<Vec<String>> {
    let entries = folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?;
    let mut files = Vec::new();
    for entry in entries {
        files.push(entry?.path().display().to_string());
    }
    files.retain(|file| file.ends_with(extension));
    files.sort();
    ensure!(!files.is_empty(), "{} has no {extension} files", folder.display());
    Ok(files)
}
