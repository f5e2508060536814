//! The output folder, and the state in it from which every result is published.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Context;
use phasebook_kit::{bad_input, files};
use serde::{Deserialize, Serialize};

use crate::SheetFile;
use crate::adjustment::Adjustments;
use crate::grader::Record;
use crate::intake::{Fate, Submission};
use crate::lateness::Lateness;

const FORMAT: u32 = 1;

/// Only an output folder has this.
pub(crate) const STATE_FILE: &str = "state/run.json";

pub struct Gradebook {
    pub(crate) folder: PathBuf,
    pub(crate) adjustments: Adjustments,
    /// That of the run that was last begun here.
    state: Option<State>,
    _lock: File,
}

/// What is known of a run before anyone is graded. It is the same in every shard, but for `shard`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub assignment: String,
    /// Each exercise, with its weight.
    pub weights: Vec<(String, f64)>,
    /// A hash of the version, the seed, the rules and the extra cases.
    pub settings: String,
    pub roster: Vec<Student>,
    pub strays: Vec<Fate>,
    pub notes: Vec<String>,
    pub sheet: Option<SheetFile>,
    pub shard: Option<Shard>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Student {
    pub name: String,
    pub lms_id: Option<String>,
    /// The names that this number had in earlier downloads.
    #[serde(default)]
    pub former_names: Vec<String>,
    pub feedback_prefix: String,
    pub lateness: Option<Lateness>,
    pub notes: Vec<String>,
}

/// The `index`th of `count` shares of a class, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

#[derive(Serialize, Deserialize)]
struct State {
    format: u32,
    is_finished: bool,
    run: Run,
}

impl Gradebook {
    /// Makes the folder if need be, and keeps other runs out of it.
    pub(crate) fn create(folder: &Path) -> anyhow::Result<Gradebook> {
        if !folder.join("state").is_dir() {
            files::ensure_unused(folder)?;
        }
        let lock = std::fs::create_dir_all(folder.join("state"))
            .and_then(|()| File::create(folder.join("state/lock")))
            .with_context(|| format!("cannot write in {}", folder.display()))?;
        if let Err(std::fs::TryLockError::WouldBlock) = lock.try_lock() {
            return Err(bad_input(format!("another run is using {}", folder.display())));
        }
        for folder in [folder, &folder.join("state")] {
            files::remove_unfinished(folder)?;
        }
        let (mut adjustments, state) = (Adjustments::read(folder)?, State::read(folder)?);
        if let Some(state) = &state {
            adjustments.settle(&state.run)?;
        }
        Ok(Gradebook { folder: folder.into(), adjustments, state, _lock: lock })
    }

    /// Opens the folder of an earlier run.
    pub fn open(folder: &Path) -> anyhow::Result<Gradebook> {
        if !folder.join(STATE_FILE).is_file() {
            return Err(bad_input(format!("nothing has been graded into {}", folder.display())));
        }
        Gradebook::create(folder)
    }

    /// The run that was last begun here, which must be of this assignment.
    pub(crate) fn earlier_run(&self, assignment: &str) -> anyhow::Result<Option<&Run>> {
        match self.state.as_ref().map(|state| &state.run) {
            Some(Run { assignment: other, .. }) if other != assignment => Err(bad_input(format!(
                "{} holds the marks of `{other}`; give `{assignment}` a folder of its own",
                self.folder.display(),
            ))),
            run => Ok(run),
        }
    }

    pub(crate) fn begin(&mut self, run: &Run) -> anyhow::Result<()> {
        self.earlier_run(&run.assignment)?;
        self.adjustments.settle(run)?;
        self.write_state(run, false)
    }

    pub(crate) fn finish(&mut self, run: &Run) -> anyhow::Result<()> {
        self.write_state(run, true)
    }

    pub(crate) fn finished_run(&self) -> anyhow::Result<Run> {
        let folder = self.folder.display();
        let unfinished =
            || bad_input(format!("the run in {folder} did not finish; start it again"));
        Ok(self
            .state
            .as_ref()
            .filter(|state| state.is_finished)
            .ok_or_else(unfinished)?
            .run
            .clone())
    }

    pub(crate) fn record(&self, student: &Student) -> anyhow::Result<Record> {
        let path = self.record_path(student);
        let read = || anyhow::Ok(serde_json::from_slice(&std::fs::read(&path)?)?);
        read().with_context(|| format!("cannot read the marks of {}", student.name))
    }

    pub(crate) fn keep(&self, student: &Student, record: &Record) -> anyhow::Result<()> {
        files::write(&self.record_path(student), serde_json::to_string(record)?)
    }

    fn record_path(&self, student: &Student) -> PathBuf {
        self.folder.join(format!("state/{}.json", &files::hash(&student.name)[..20]))
    }

    fn write_state(&mut self, run: &Run, is_finished: bool) -> anyhow::Result<()> {
        let state = self.state.insert(State { format: FORMAT, is_finished, run: run.clone() });
        files::write(&self.folder.join(STATE_FILE), serde_json::to_string(state)?)
    }
}

impl State {
    /// `None` if there is none, or if a crash of the machine has spoilt it.
    fn read(folder: &Path) -> anyhow::Result<Option<State>> {
        let bytes = std::fs::read(folder.join(STATE_FILE)).unwrap_or_default();
        let Ok(state) = serde_json::from_slice::<serde_json::Value>(&bytes) else {
            return Ok(None);
        };
        if state["format"] != FORMAT {
            let folder = folder.display();
            return Err(bad_input(format!("{folder} was written by another version of phasebook")));
        }
        Ok(Some(serde_json::from_value(state)?))
    }
}

impl Run {
    /// The students of this run's shard, each with their place in the roster.
    pub fn students(&self) -> impl Iterator<Item = (usize, &Student)> {
        let Shard { index, count } = self.shard.unwrap_or(Shard { index: 1, count: 1 });
        self.roster.iter().enumerate().skip(index - 1).step_by(count)
    }
}

impl Student {
    pub fn of(submission: &Submission) -> Student {
        Student {
            name: submission.student.clone(),
            lms_id: submission.lms_id.clone(),
            former_names: Vec::new(),
            feedback_prefix: submission.feedback_prefix.clone(),
            lateness: None,
            notes: Vec::new(),
        }
    }
}

impl std::str::FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
        let shard = numbers.map(|(index, count)| Shard { index, count });
        let shard = shard.filter(|shard| (1..=shard.count).contains(&shard.index));
        shard.ok_or_else(|| "it must be I/N, with I from 1 to N".into())
    }
}
