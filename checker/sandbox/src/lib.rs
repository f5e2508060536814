//! Confines untrusted processes. docs/sandbox.md says what is promised, and what is not.
//!
//! The parent holds every deadline and every cap, and trusts nothing that a child does. All of it
//! works without privileges, other programs or user namespaces.

mod canary;
mod launch;
mod printed;
mod process;
mod stopwatch;

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "elsewhere.rs")]
mod platform;

use std::ffi::OsString;
use std::path::PathBuf;

pub use process::{Allowance, Ending, Exchange, Process};

/// How a process is kept from the rest of the machine. Limits on time and memory always apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Confinement {
    /// Landlock for files, and seccomp for everything else.
    Landlock,
    /// For root on a kernel without Landlock: an unprivileged user, file permissions and seccomp.
    /// All such processes are one user, so only one submission may be graded at a time.
    SeparateUser,
    LimitsOnly,
}

/// A program to run, with all that it may use. Its environment is only what is given here.
#[derive(Clone, Debug)]
pub struct Job {
    pub role: Role,
    /// An absolute path.
    pub program: PathBuf,
    pub args: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    /// Its working folder, which holds nothing but the job's own files.
    pub folder: PathBuf,
    /// What it may read besides its folder, its program and the system's libraries.
    pub reads: Vec<PathBuf>,
    pub memory_bytes: u64,
}

/// Each role may do all that the one before may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Computes, and starts threads.
    Native,
    /// Also looks files up by name, as an interpreter does to find its modules.
    Interpreter,
    /// Also starts the system's programs, and writes in its folder.
    Compiler,
}

impl Confinement {
    /// The strongest that this machine offers.
    pub fn best() -> Confinement {
        platform::best_confinement()
    }
}

impl std::fmt::Display for Confinement {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(match self {
            Confinement::Landlock => "landlock+seccomp",
            Confinement::SeparateUser => "user+seccomp",
            Confinement::LimitsOnly => "unconfined",
        })
    }
}
