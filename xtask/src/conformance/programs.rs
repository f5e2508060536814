//! Programs with the output that the LLVM tutorial's own compiler gives.

use std::path::Path;

use anyhow::ensure;

use super::{Suite, files};

pub fn check(suite: &mut Suite, folder: &Path) -> anyhow::Result<()> {
    for program in files(folder, ".ks")? {
        let expected = std::fs::read_to_string(Path::new(&program).with_extension("out"))?;
        for engine in ["tree", "vm", "x86", "llvm"] {
            let found = suite.output(&["run", "--quiet", "--engine", engine, &program]);
            let result = found.and_then(|found| {
                ensure!(found == expected, "printed\n{found}instead of\n{expected}");
                Ok(())
            });
            suite.record(&format!("{program} on {engine}"), result);
        }
    }
    Ok(())
}
