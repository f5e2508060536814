//! Writes, builds and checks a student's kit.
//!
//! A [`Solution`] is one file. A [`Workshop`] builds it into a [`Program`], which answers
//! questions as a [`Worker`]. An [`Examiner`] does all that, and gives a [`Verdict`]. A learner's
//! [`Kit`] and an instructor's class are marked by the same examiner.

mod examiner;
mod feedback;
pub mod files;
mod kit;
mod libraries;
pub mod llvm;
mod progress;
mod rules;
mod scaffold;
mod solution;
mod toolchain;
mod verdict;
mod worker;
mod workshop;

pub use examiner::{Examiner, exam, in_parallel};
pub use feedback::Replay;
pub use kit::Kit;
pub use libraries::cache_folder;
pub use progress::{Checked, Progress, Standing};
pub use rules::{Language, Limits, Rules};
pub use solution::Solution;
pub use toolchain::Toolchain;
pub use verdict::{Report, Status, Verdict};
pub use worker::{Program, Worker};
pub use workshop::{Profile, Unbuilt, Workshop, find_interpreter};

/// The seed of `check` and `grade`, unless they are given another.
pub const PUBLIC_SEED: u64 = 0;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// An error in what the user gave, as opposed to a fault of the checker or the machine.
#[derive(Debug)]
pub struct BadInput(pub String);

pub fn bad_input(message: impl ToString) -> anyhow::Error {
    BadInput(message.to_string()).into()
}

impl std::fmt::Display for BadInput {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for BadInput {}
