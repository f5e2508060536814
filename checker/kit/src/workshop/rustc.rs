//! Building a solution in Rust: one call of rustc, against the cached libraries.

use std::ffi::OsString;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, anyhow};
use phasebook_core::runtime::STACK_BYTES;
use phasebook_sandbox::{Confinement, Job, Role};

use super::{Profile, Unbuilt, Workshop, executable};
use crate::libraries::Libraries;
use crate::{Solution, Toolchain, files, scaffold};

const MAX_BUILD_MEMORY_BYTES: u64 = 2 << 30;

/// The checks are on in every profile, since they can change a mark.
const FLAGS: &str = "main.rs -o worker --crate-name=solution --edition=2024 --cap-lints=allow \
                     -Coverflow-checks=on -Cdebug-assertions=on";

impl Workshop {
    pub fn toolchain(&self) -> anyhow::Result<&Toolchain> {
        once(&self.toolchain, || match &self.keep_in {
            Some(kept) => Toolchain::recall(&kept.join("toolchain.json")),
            None => Toolchain::find(),
        })
    }

    pub(super) fn compile(&self, solution: &Solution, folder: &Path) -> Result<Job, Unbuilt> {
        let with_llvm = solution.exercise.id == "llvm";
        let libraries = once(&self.libraries[usize::from(with_llvm)], || {
            Libraries::prepare(self.toolchain()?, with_llvm, self.announce)
        })?;
        let worker = folder.join("worker");
        match self.keep_in.as_ref().filter(|_| !matches!(self.profile, Profile::Debug(_))) {
            Some(kept) => self.build_again(solution, libraries, kept, &worker)?,
            None => self.run_rustc(solution, libraries, folder)?,
        }
        let reads = libraries.native_folders.clone();
        // Each question has a thread. This lets the next one have the same stack, already mapped.
        let cache = format!("glibc.pthread.stack_cache_size={}", STACK_BYTES + (1 << 20));
        let env = vec![("GLIBC_TUNABLES".into(), cache.into())];
        Ok(Job { reads, env, ..self.job(Role::Native, executable(worker)?, folder) })
    }

    /// Builds where the exercise was last built, so that rustc redoes only what has changed, or
    /// is not called at all.
    fn build_again(
        &self,
        solution: &Solution,
        libraries: &Libraries,
        kept: &Path,
        worker: &Path,
    ) -> Result<(), Unbuilt> {
        let profile = if self.profile == Profile::Optimised { "optimised" } else { "marking" };
        let folder = kept.join(profile).join(solution.exercise.id);
        let _lock = files::lock(&folder)?;
        let (main, linked) = (scaffold::worker_main(solution.exercise), libraries.folder.display());
        let inputs = files::hash(format!("{FLAGS}{main}{linked}{}", solution.hash()));
        let (built, stamp) = (folder.join("worker"), folder.join("inputs"));
        if !built.exists() || !std::fs::read(&stamp).is_ok_and(|stamp| stamp == inputs.as_bytes()) {
            files::write(&stamp, "")?;
            files::write(&folder.join(solution.path()), &solution.bytes)?;
            self.run_rustc(solution, libraries, &folder)?;
            files::write(&stamp, inputs)?;
        }
        std::fs::copy(built, worker).context("cannot copy the built solution")?;
        Ok(())
    }

    fn run_rustc(
        &self,
        solution: &Solution,
        libraries: &Libraries,
        folder: &Path,
    ) -> Result<(), Unbuilt> {
        let toolchain = self.toolchain()?;
        files::write(&folder.join("main.rs"), scaffold::worker_main(solution.exercise))?;
        let mut reads = libraries.native_folders.clone();
        reads.extend([toolchain.sysroot.join("lib"), libraries.folder.clone()]);
        let rustc = Job {
            role: Role::Compiler,
            program: toolchain.rustc(),
            args: [self.flags(folder), libraries.arguments()].concat(),
            env: vec![("PATH".into(), self.path_for_linker()), ("TMPDIR".into(), ".".into())],
            folder: folder.to_owned(),
            reads,
            memory_bytes: MAX_BUILD_MEMORY_BYTES,
        };
        let Some(complaint) = self.complaint_of(&rustc, self.building)? else { return Ok(()) };
        // An error with no place in the student's file may be the machine's: a missing linker, or
        // a full disk. If so, the starter does not build either.
        if !complaint.contains(&solution.path()) {
            if complaint.contains("No space left on device") {
                Err(anyhow!("the disk is full"))?;
            }
            files::write(&folder.join(solution.path()), solution.exercise.starter)?;
            if let Some(complaint) = self.complaint_of(&rustc, self.building)? {
                Err(anyhow!("even the starter does not build here:\n{complaint}"))?;
            }
        }
        Err(Unbuilt::Rejected(complaint))
    }

    fn flags(&self, folder: &Path) -> Vec<OsString> {
        let colour = if self.colour { "--color=always" } else { "--color=never" };
        let profile = match &self.profile {
            Profile::Marking if self.keep_in.is_some() => {
                "-Cstrip=symbols -Cincremental=incremental -Ccodegen-units=16"
            }
            Profile::Marking => "-Cstrip=symbols -Ccodegen-units=1",
            Profile::Optimised => "-Cstrip=symbols -Copt-level=3",
            Profile::Debug(_) => "-g",
        };
        let words = FLAGS.split(' ').chain([colour]).chain(profile.split(' '));
        let mut flags: Vec<_> = words.map(OsString::from).collect();
        if let Profile::Debug(source) = &self.profile {
            let (from, to) = (folder.display(), source.display());
            flags.push(format!("--remap-path-prefix={from}={to}").into());
        }
        flags
    }

    /// A confined compiler cannot run the programs in the user's own folders.
    fn path_for_linker(&self) -> OsString {
        let own = std::env::var_os("PATH").filter(|_| self.building == Confinement::LimitsOnly);
        own.unwrap_or_else(|| "/usr/bin:/bin".into())
    }
}

fn once<T>(
    cell: &OnceLock<Result<T, String>>,
    make: impl FnOnce() -> anyhow::Result<T>,
) -> anyhow::Result<&T> {
    let made = cell.get_or_init(|| make().map_err(|error| format!("{error:#}")));
    made.as_ref().map_err(|why| anyhow!("{why}"))
}
