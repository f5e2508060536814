//! Confinement on Linux.

#![allow(unsafe_code)]

mod files;
mod system_calls;
mod user;

use std::io;
use std::os::fd::OwnedFd;
use std::time::Duration;

use rustix::process::{self, Pid, Signal};

use crate::{Confinement, Job};
use system_calls::Filter;

pub fn best_confinement() -> Confinement {
    match (Filter::is_supported(), files::has_landlock(), process::geteuid().is_root()) {
        (true, true, _) => Confinement::Landlock,
        (true, false, true) => Confinement::SeparateUser,
        _ => Confinement::LimitsOnly,
    }
}

/// A job's confinement: built by the parent, which may allocate, and entered by the child.
pub struct Cage {
    parent: Pid,
    becomes_nobody: bool,
    ruleset: Option<OwnedFd>,
    filter: Option<Filter>,
}

impl Cage {
    pub fn build(job: &Job, confinement: Confinement) -> io::Result<Cage> {
        let parent = process::getpid();
        // What a job leaves behind then becomes our child, which we can wait for.
        process::set_child_subreaper(Some(parent))?;
        let is_confined = confinement != Confinement::LimitsOnly;
        let has_landlock = confinement == Confinement::Landlock;
        Ok(Cage {
            parent,
            becomes_nobody: user::hand_over(job, confinement)?,
            ruleset: has_landlock.then(|| files::ruleset(job)).transpose()?,
            filter: is_confined.then(|| Filter::for_role(job.role)).transpose()?,
        })
    }

    /// Runs between `fork` and `exec`, so it only makes system calls.
    pub fn enter(&mut self) -> io::Result<()> {
        if self.filter.is_some() {
            rustix::thread::set_no_new_privs(true)?;
            user::give_up_privileges(self.becomes_nobody)?;
        }
        // After the change of user, which would clear it.
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        if process::getppid() != Some(self.parent) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        // SAFETY: this only marks descriptors to be closed by `exec`. Ours are marked already; it
        // is for those that we inherited, and every kernel with Landlock has the call.
        unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) };
        self.ruleset.as_ref().map_or(Ok(()), files::restrict_self)?;
        self.filter.as_mut().map_or(Ok(()), Filter::install)
    }
}

/// The processor time that all of a process's threads have used.
pub fn processor_time(pid: Pid) -> Option<Duration> {
    let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
    // SAFETY: both calls write only to the variables that they are given.
    let is_known = unsafe {
        libc::clock_getcpuclockid(pid.as_raw_pid(), &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    is_known.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// Whether any of a process's threads is running, or waiting for a processor or the disk.
pub fn is_runnable(pid: Pid) -> bool {
    let threads = std::fs::read_dir(format!("/proc/{}/task", pid.as_raw_pid()));
    threads.into_iter().flatten().flatten().any(|thread| {
        let stat = std::fs::read_to_string(thread.path().join("stat")).unwrap_or_default();
        // The state follows the name, which is in parentheses and may hold any character.
        stat.rsplit_once(") ").is_some_and(|(_, rest)| rest.starts_with(['R', 'D']))
    })
}
