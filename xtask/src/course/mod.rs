//! Tasks on the exercises as a whole.

mod audit;
mod load;
mod mutants;
mod sample_class;
mod speed;
mod variants;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Context;
use phasebook_exercises::Exercise;

use crate::workspace;
pub use sample_class::SampleClass;

#[derive(clap::Subcommand)]
pub enum Task {
    /// Write a student's kit, filled with the reference solutions
    SolvedKit {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    SampleClass(sample_class::SampleClass),
    Audit(audit::Audit),
    CheckerSpeed(speed::Speed),
    UnderLoad(load::Load),
}

impl Task {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Task::SolvedKit { folder } => solved_kit(&workspace::build()?, &folder),
            Task::SampleClass(task) => task.run(),
            Task::Audit(task) => task.run(),
            Task::CheckerSpeed(task) => task.run(),
            Task::UnderLoad(task) => task.run(),
        }
    }
}

fn solved_kit(phasebook: &Path, folder: &Path) -> anyhow::Result<()> {
    refuse_to_overwrite(folder)?;
    init(phasebook, folder, &[])?;
    let solve = |it: &Exercise| write(&folder.join(it.path()), &variants::reference(it)?);
    phasebook_exercises::all().iter().try_for_each(solve)
}

/// Writes a kit with the given exercises, or with all.
fn init(phasebook: &Path, folder: &Path, exercises: &[&Exercise]) -> anyhow::Result<()> {
    let only = exercises.iter().map(|exercise| format!("--exercises={}", exercise.id));
    workspace::run(Command::new(phasebook).arg("init").arg(folder).args(only).stdout(Stdio::null()))
}

fn select(ids: &[String]) -> anyhow::Result<Vec<&'static Exercise>> {
    phasebook_exercises::select(ids).map_err(anyhow::Error::msg)
}

fn refuse_to_overwrite(folder: &Path) -> anyhow::Result<()> {
    let is_used = folder.read_dir().is_ok_and(|mut entries| entries.next().is_some());
    anyhow::ensure!(!is_used, "{} is not empty", folder.display());
    Ok(())
}

fn read(path: &Path) -> anyhow::Result<String> {
    std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

fn write(path: &Path, text: &str) -> anyhow::Result<()> {
    let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    let written = folder.and_then(|()| std::fs::write(path, text));
    written.with_context(|| format!("cannot write {}", path.display()))
}
