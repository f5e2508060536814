//! What a kit remembers between commands. Losing it loses no work.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{Status, files};

const FILE: &str = "progress.json";
const FORMAT: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Progress {
    format: u32,
    /// The last check of each exercise.
    pub checked: BTreeMap<String, Checked>,
    /// How many of each exercise's hints have been shown.
    pub hints: BTreeMap<String, usize>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Checked {
    /// Of the solution as it was then.
    pub hash: String,
    pub status: Status,
    pub score: u32,
    /// The case of each failed skill.
    pub failures: Vec<String>,
}

/// How an exercise stands, as far as is known without building it.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    NotStarted,
    /// It has changed since it was last checked.
    Unchecked,
    Checked {
        status: Status,
        score: u32,
    },
}

impl Progress {
    pub(crate) fn read(folder: &Path) -> Progress {
        let saved = std::fs::read(folder.join(FILE)).unwrap_or_default();
        let saved = serde_json::from_slice::<Progress>(&saved).ok();
        saved.filter(|progress| progress.format == FORMAT).unwrap_or_default()
    }

    pub(crate) fn update<T>(
        folder: &Path,
        change: impl FnOnce(&mut Progress) -> T,
    ) -> anyhow::Result<T> {
        let _lock = files::lock(folder)?;
        let mut progress = Progress { format: FORMAT, ..Progress::read(folder) };
        let result = change(&mut progress);
        files::write(&folder.join(FILE), serde_json::to_string_pretty(&progress)?)?;
        Ok(result)
    }
}

impl Standing {
    pub fn score(self) -> Option<u32> {
        match self {
            Standing::Checked { status, score } if status != Status::NotRun => Some(score),
            _ => None,
        }
    }

    pub fn is_passed(self) -> bool {
        matches!(self, Standing::Checked { status: Status::Passed, .. })
    }
}

impl std::fmt::Display for Standing {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Standing::NotStarted => Status::NotStarted.fmt(f),
            Standing::Unchecked => f.write_str("unchecked"),
            Standing::Checked { status, .. } => status.fmt(f),
        }
    }
}
