//! Not being root.

use std::io;
use std::os::unix::fs::{MetadataExt, lchown};
use std::path::Path;

use rustix::process::{Gid, Resource, Rlimit, Uid, geteuid, setrlimit};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

use crate::{Confinement, Job};

const NOBODY: u32 = 65_534;

/// How many threads all jobs together may have, when they have a user of their own.
const MAX_THREADS: u64 = 4_096;

/// Decides whether root's job runs as `nobody`, and gives its folder to the user that it runs as.
///
/// Under Landlock, a job whose tools `nobody` cannot reach (rustup installs them in /root) stays
/// user 0, without any of root's powers.
pub fn hand_over(job: &Job, confinement: Confinement) -> io::Result<bool> {
    if confinement == Confinement::LimitsOnly || !geteuid().is_root() {
        return Ok(false);
    }
    let tools = job.reads.iter().chain([&job.program]).map(|path| path.as_path());
    let mut outside =
        tools.filter(|path| !path.starts_with(&job.folder)).chain(job.folder.parent());
    match (confinement, outside.find(|path| !is_public(path))) {
        (Confinement::SeparateUser, Some(private)) => Err(io::Error::other(format!(
            "without Landlock, every user must be able to read {}",
            private.display()
        ))),
        (Confinement::SeparateUser, None) => give(&job.folder, NOBODY).map(|()| true),
        // A container may have no other user to give it to.
        (_, None) if give(&job.folder, NOBODY).is_ok() => Ok(true),
        _ => give(&job.folder, 0).map(|()| false),
    }
}

fn is_public(path: &Path) -> bool {
    let allows = |path: &Path, bits| path.metadata().is_ok_and(|data| data.mode() & bits == bits);
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let mut folders = path.ancestors().skip(1).chain(real.ancestors().skip(1));
    !path.exists() || allows(path, 0o004) && folders.all(|folder| allows(folder, 0o001))
}

fn give(path: &Path, user: u32) -> io::Result<()> {
    lchown(path, Some(user), None)?;
    if path.symlink_metadata()?.is_dir() {
        path.read_dir()?.try_for_each(|entry| give(&entry?.path(), user))?;
    }
    Ok(())
}

pub fn give_up_privileges(becomes_nobody: bool) -> io::Result<()> {
    if becomes_nobody {
        let threads = Some(MAX_THREADS);
        // It fails if the limit is lower already.
        let _ = setrlimit(Resource::Nproc, Rlimit { current: threads, maximum: threads });
        thread::set_thread_groups(&[])?;
        thread::set_thread_gid(Gid::from_raw(NOBODY))?;
        thread::set_thread_uid(Uid::from_raw(NOBODY))?;
    }
    let none = CapabilitySet::empty();
    let powerless = CapabilitySets { effective: none, permitted: none, inheritable: none };
    Ok(thread::set_capabilities(None, powerless)?)
}
