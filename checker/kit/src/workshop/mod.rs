//! Building a solution. Only the student's one file is copied into a scaffold of our own, so no
//! manifest, build script or toolchain file of theirs is ever used.

mod rustc;

use std::ffi::OsString;
use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, anyhow};
use phasebook_core::runtime::STACK_BYTES;
use phasebook_sandbox::{Allowance, Confinement, Ending, Job, Process, Role};

use crate::libraries::Libraries;
use crate::rules::{bytes, seconds};
use crate::{Language, Program, Rules, Solution, Toolchain, files, llvm};

/// How much of the compiler's complaint is shown.
const MAX_COMPLAINT_BYTES: usize = 16 << 10;

pub struct Workshop {
    pub rules: Rules,
    pub building: Confinement,
    pub running: Confinement,
    /// Whether the compiler's errors are coloured.
    pub colour: bool,
    pub profile: Profile,
    /// Where the last build of each exercise is kept. Only for unconfined building.
    pub keep_in: Option<PathBuf>,
    /// Tells the user of a long wait.
    pub announce: fn(&str),
    /// Where the folders for building and running are made.
    pub scratch: PathBuf,
    toolchain: OnceLock<Result<Toolchain, String>>,
    /// Without LLVM, and with it.
    libraries: [OnceLock<Result<Libraries, String>>; 2],
}

#[derive(PartialEq)]
pub enum Profile {
    /// Quick to build.
    Marking,
    Optimised,
    /// For a debugger, which will look for the source in this folder.
    Debug(PathBuf),
}

/// Why a solution cannot run.
#[derive(Debug)]
pub enum Unbuilt {
    /// It does not compile; with the compiler's errors.
    Rejected(String),
    /// A tool is missing, or the machine failed. This is never the student's mistake.
    Unavailable(anyhow::Error),
}

impl Workshop {
    /// For other people's code.
    pub fn new(rules: Rules, confinement: Confinement) -> Workshop {
        Workshop {
            rules,
            building: confinement,
            running: confinement,
            colour: false,
            profile: Profile::Marking,
            keep_in: None,
            announce: |_| {},
            scratch: std::env::temp_dir(),
            toolchain: OnceLock::new(),
            libraries: Default::default(),
        }
    }

    /// For one's own code. It still runs confined where Landlock is to be had, so that it meets
    /// here what it will meet when it is graded.
    pub fn for_learner(rules: Rules) -> Workshop {
        let mut workshop = Workshop::new(rules, Confinement::LimitsOnly);
        if Confinement::best() == Confinement::Landlock {
            workshop.running = Confinement::Landlock;
        }
        workshop
    }

    pub fn build(&self, solution: &Solution) -> Result<Program, Unbuilt> {
        if solution.bytes.len() as u64 > Solution::MAX_BYTES {
            let (path, limit) = (solution.path(), Solution::MAX_BYTES >> 20);
            return Err(Unbuilt::Rejected(format!("{path} is larger than {limit} MiB")));
        }
        let folder = self.new_folder()?;
        files::write(&folder.path().join(solution.path()), &solution.bytes)?;
        let job = match (solution.extension.as_str(), self.rules.languages.get(&solution.extension))
        {
            ("rs", _) => self.compile(solution, folder.path())?,
            ("pest", _) => self.load_grammar(solution, folder.path())?,
            (_, Some(language)) => self.interpret(language, solution, folder.path())?,
            (other, None) => Err(anyhow!("no language has the extension `{other}`"))?,
        };
        Ok(Program::new(self, solution.exercise.id, job, folder))
    }

    /// Sees whether an exercise's starter builds, and speaks the protocol.
    pub fn try_starter(&self, id: &str) -> anyhow::Result<()> {
        let exercise = phasebook_exercises::find(id).map_err(anyhow::Error::msg)?;
        self.build(&Solution::starter(exercise))?.worker().greet()
    }

    /// The program that runs the IR of `llvm` solutions.
    pub(crate) fn llvm_runner(&self) -> anyhow::Result<Program> {
        let folder = self.new_folder()?;
        let job = self.own_worker(llvm::program()?, &["worker"], folder.path());
        Ok(Program::new(self, "llvm", job, folder).trusted())
    }

    fn load_grammar(&self, solution: &Solution, folder: &Path) -> Result<Job, Unbuilt> {
        let mut phasebook = std::env::current_exe().context("cannot find this program")?;
        if phasebook.ends_with("phasebook-llvm") {
            phasebook.set_file_name("phasebook");
        }
        let job = self.own_worker(phasebook, &["worker", &solution.path()], folder);
        let mut check = job.clone();
        check.args.push("--check".into());
        self.complaint_of(&check, self.running)?.map_or(Ok(job), |why| Err(Unbuilt::Rejected(why)))
    }

    fn interpret(
        &self,
        language: &Language,
        solution: &Solution,
        folder: &Path,
    ) -> anyhow::Result<Job> {
        let mut job = match language.command.split_first() {
            None => self.job(Role::Interpreter, executable(folder.join(solution.path()))?, folder),
            Some((name, args)) => {
                let mut job = self.job(Role::Interpreter, find_interpreter(name)?, folder);
                job.args.extend(args.iter().chain([&solution.path()]).map(OsString::from));
                job.reads.extend(job.program.ancestors().nth(2).map(|prefix| prefix.join("lib")));
                job
            }
        };
        job.reads.extend(language.reads.iter().cloned());
        // Python's sets then keep their order from run to run, and what it prints comes at once.
        let python = [("PYTHONHASHSEED", "0"), ("PYTHONUNBUFFERED", "1"), ("PYTHONUTF8", "1")];
        job.env.extend(python.map(|(name, value)| (name.into(), value.into())));
        Ok(job)
    }

    fn own_worker(&self, program: PathBuf, args: &[&str], folder: &Path) -> Job {
        let mut job = self.job(Role::Interpreter, program, folder);
        job.args.extend(args.iter().map(OsString::from));
        // Our own programs give their main thread a large stack too.
        job.memory_bytes += 2 * STACK_BYTES as u64;
        job
    }

    fn job(&self, role: Role, program: PathBuf, folder: &Path) -> Job {
        let stack = if role == Role::Native { STACK_BYTES as u64 } else { 0 };
        Job {
            role,
            program,
            args: Vec::new(),
            env: Vec::new(),
            folder: folder.to_owned(),
            reads: Vec::new(),
            memory_bytes: bytes(self.rules.limits.memory_mib) + stack,
        }
    }

    fn new_folder(&self) -> anyhow::Result<tempfile::TempDir> {
        let mut builder = tempfile::Builder::new();
        let folder = builder.prefix("phasebook-").permissions(Permissions::from_mode(0o700));
        folder.tempdir_in(&self.scratch).context("cannot make a temporary folder")
    }

    /// Runs a compiler. Returns what it has against the solution, if anything.
    fn complaint_of(&self, job: &Job, confinement: Confinement) -> anyhow::Result<Option<String>> {
        let limit = self.rules.limits.build_seconds;
        let allowance = Allowance::for_printing(seconds(limit), MAX_COMPLAINT_BYTES);
        let exchange = Process::start(job, confinement)?.exchange(b"", &allowance)?;
        Ok(match exchange.ending {
            Ending::Exited(status) if status.success() => None,
            Ending::Exited(status) if status.signal() == Some(libc::SIGKILL) => {
                Err(anyhow!("the compiler was killed; the machine may be out of memory"))?
            }
            Ending::OutOfTime => Some(format!("building it took more than {limit} s")),
            Ending::Exited(status) if status.code().is_none() => {
                Some(format!("{}the compiler ended with {status}", exchange.printed))
            }
            _ => Some(exchange.printed),
        })
    }
}

fn executable(path: PathBuf) -> anyhow::Result<PathBuf> {
    std::fs::set_permissions(&path, Permissions::from_mode(0o700))?;
    Ok(path)
}

/// Passes over version managers' shims, which are scripts that start other processes.
pub fn find_interpreter(name: &str) -> anyhow::Result<PathBuf> {
    let is_script = |path: &PathBuf| {
        let start = std::fs::File::open(path).and_then(|file| files::read_up_to(file, 1));
        start.is_ok_and(|start| start == b"#!")
    };
    let found = which::which_all(name)?.find(|path| !is_script(path));
    Ok(found
        .with_context(|| format!("it needs `{name}`, which is not installed"))?
        .canonicalize()?)
}

impl From<anyhow::Error> for Unbuilt {
    fn from(error: anyhow::Error) -> Unbuilt {
        Unbuilt::Unavailable(error)
    }
}

impl std::fmt::Display for Unbuilt {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Unbuilt::Rejected(errors) => write!(f, "it does not compile:\n{errors}"),
            Unbuilt::Unavailable(cause) => write!(f, "{cause:#}"),
        }
    }
}

impl std::error::Error for Unbuilt {}
