//! Which files a job may open, enforced by Landlock.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    path_beneath_rules,
};

use crate::{Job, Role};

/// Older kernels enforce the part of this that they know; seccomp covers the rest.
const LANDLOCK: ABI = ABI::V5;

/// Not all of /usr, where a container may keep a checkout or the submissions.
const LIBRARIES: &[&str] = &[
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/etc/ld.so.cache",
    "/dev/urandom",
    "/nix/store",
];

/// Where the linker and its helpers are.
const PROGRAMS: &[&str] = &["/bin", "/usr/bin", "/usr/libexec"];

pub fn has_landlock() -> bool {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory and creates nothing.
    unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0_usize, 0_usize, ASK_VERSION) > 0 }
}

pub fn ruleset(job: &Job) -> io::Result<OwnedFd> {
    let (read, all) = (AccessFs::from_read(LANDLOCK), AccessFs::from_all(LANDLOCK));
    let (programs, own) =
        if job.role == Role::Compiler { (PROGRAMS, all) } else { (&[][..], read) };
    let build = || -> Result<Option<OwnedFd>, RulesetError> {
        let ruleset = Ruleset::default().handle_access(all)?.create()?;
        let ruleset = ruleset
            .add_rules(path_beneath_rules(LIBRARIES.iter().chain(programs), read))?
            .add_rules(path_beneath_rules(job.reads.iter().chain([&job.program]), read))?
            .add_rules(path_beneath_rules([job.folder.as_path(), "/dev/null".as_ref()], own))?;
        Ok(ruleset.into())
    };
    build().map_err(io::Error::other)?.ok_or_else(|| io::Error::other("Landlock is not enabled"))
}

pub fn restrict_self(ruleset: &OwnedFd) -> io::Result<()> {
    // SAFETY: the call takes a descriptor and flags, and touches no memory of ours.
    match unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
