//! Tries the promise that marks do not depend on how busy the machine is.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::ensure;

use super::{SampleClass, read};
use crate::workspace;

const BUSY_THREADS_PER_CORE: usize = 4;

/// Grade a sample class on an idle machine and on an overloaded one, and compare the results
#[derive(clap::Args)]
pub struct Load {
    /// The first five are right, partly right, blank, not compiling and running away
    #[arg(long, value_name = "N", default_value_t = 5)]
    students: usize,
    /// Try this build of the command, instead of making one
    #[arg(long, value_name = "FILE")]
    phasebook: Option<PathBuf>,
}

impl Load {
    pub fn run(self) -> anyhow::Result<()> {
        let phasebook = self.phasebook.map_or_else(workspace::build, Ok)?.canonicalize()?;
        let scratch = tempfile::tempdir()?;
        let class = scratch.path().join("class");
        SampleClass { folder: class.clone(), students: self.students, exercises: Vec::new() }
            .run()?;
        let idle = grade(&phasebook, &class, "idle")?;
        let loaded = under_load(|| grade(&phasebook, &class, "loaded"))?;
        if let Some((idle, loaded)) = idle.lines().zip(loaded.lines()).find(|(a, b)| a != b) {
            anyhow::bail!("the results differ:\n{idle}\n{loaded}");
        }
        ensure!(idle == loaded, "the results differ in length");
        println!("The marks and the feedback are the same.");
        Ok(())
    }
}

fn grade(phasebook: &Path, class: &Path, name: &str) -> anyhow::Result<String> {
    let (out, start) = (class.with_file_name(name), Instant::now());
    let mut grade = Command::new(phasebook);
    workspace::run(grade.arg("grade").arg(class).arg("--out").arg(&out).stdout(Stdio::null()))?;
    println!("{name}: {:.0} s", start.elapsed().as_secs_f64());
    read(&out.join("results.json"))
}

fn under_load<T>(work: impl FnOnce() -> T) -> T {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        for _ in 0..BUSY_THREADS_PER_CORE * cores {
            scope.spawn(|| {
                while !is_done.load(Ordering::Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        let result = work();
        is_done.store(true, Ordering::Relaxed);
        result
    })
}
