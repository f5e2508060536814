//! What a course allows a solution. A kit carries its course's rules, so that `check` agrees with
//! `grade`; but `grade` never takes them from a submission.

use std::collections::BTreeMap;
use std::num::NonZeroU16;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Rules {
    pub limits: Limits,
    /// The languages besides Rust, by the extension of their files.
    pub languages: BTreeMap<String, Language>,
}

/// These stop runaways. They are far above what a slow but right solution needs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Limits {
    pub case_seconds: NonZeroU16,
    pub exercise_seconds: NonZeroU16,
    pub build_seconds: NonZeroU16,
    /// Besides the stack.
    pub memory_mib: NonZeroU16,
    /// For an answer, and again for what is printed during a case.
    pub output_mib: NonZeroU16,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    /// The file's name is added to this. If it is empty, the file is itself the program.
    pub command: Vec<String>,
    /// What the command must read, besides the `lib` folder beside its own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reads: Vec<PathBuf>,
}

impl Default for Rules {
    fn default() -> Rules {
        let python = Language { command: vec!["python3".into()], reads: Vec::new() };
        Rules { limits: Limits::default(), languages: [("py".into(), python)].into() }
    }
}

impl Default for Limits {
    fn default() -> Limits {
        let of = |number| NonZeroU16::new(number).expect("no default is zero");
        Limits {
            case_seconds: of(2),
            exercise_seconds: of(30),
            build_seconds: of(60),
            memory_mib: of(384),
            output_mib: of(4),
        }
    }
}

pub(crate) fn seconds(limit: NonZeroU16) -> std::time::Duration {
    std::time::Duration::from_secs(limit.get().into())
}

pub(crate) fn bytes(mebibytes: NonZeroU16) -> u64 {
    u64::from(mebibytes.get()) << 20
}
