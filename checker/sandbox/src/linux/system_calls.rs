//! Which system calls a job may make, enforced by seccomp.
//!
//! All that is not listed fails with `ENOSYS`, which makes libc fall back from calls whose
//! arguments a filter cannot see (`clone3`, `openat2`) to ones whose arguments it can.

use std::collections::BTreeMap;
use std::io;

use libc::*;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, TargetArch,
};

use crate::Role;

/// Stands for the job's process id, which is not known until it has been forked.
const OWN_PID: u32 = 0x7E57_AB1E;

#[rustfmt::skip]
const COMPUTING: &[c_long] = &[
    SYS_read, SYS_readv, SYS_pread64, SYS_write, SYS_writev, SYS_lseek, SYS_close, SYS_fstat,
    SYS_dup, SYS_dup3, SYS_ppoll, SYS_pselect6, SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect,
    SYS_madvise, SYS_futex, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq, SYS_sched_yield,
    SYS_sched_getaffinity, SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack,
    SYS_restart_syscall, SYS_nanosleep, SYS_clock_nanosleep, SYS_clock_gettime, SYS_clock_getres,
    SYS_gettimeofday, SYS_getrusage, SYS_getrandom, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid,
    SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getcwd, SYS_uname, SYS_execve, SYS_exit,
    SYS_exit_group,
];

#[rustfmt::skip]
const INTERPRETING: &[c_long] = &[
    SYS_newfstatat, SYS_statx, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_getdents64,
    SYS_sysinfo, SYS_pipe2, SYS_eventfd2, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
];

#[rustfmt::skip]
const COMPILING: &[c_long] = &[
    SYS_clone, SYS_wait4, SYS_waitid, SYS_socketpair, SYS_recvfrom, SYS_openat, SYS_mmap, SYS_fcntl,
    SYS_pwrite64, SYS_ftruncate, SYS_fallocate, SYS_mkdirat, SYS_unlinkat, SYS_renameat2,
    SYS_umask, SYS_fstatfs, SYS_flock,
];

/// The older forms of the same calls, which only x86-64 has.
#[cfg(target_arch = "x86_64")]
const OLDER: [&[c_long]; 3] = [
    &[SYS_arch_prctl, SYS_poll, SYS_select, SYS_dup2, SYS_time],
    &[SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_pipe, SYS_epoll_wait],
    &[SYS_open, SYS_fork, SYS_vfork, SYS_mkdir, SYS_rmdir, SYS_unlink, SYS_rename, SYS_renameat],
];
#[cfg(not(target_arch = "x86_64"))]
const OLDER: [&[c_long]; 3] = [&[]; 3];

pub struct Filter(BpfProgram);

impl Filter {
    pub fn is_supported() -> bool {
        // SAFETY: this only asks.
        architecture().is_ok() && unsafe { prctl(PR_GET_SECCOMP) } >= 0
    }

    pub fn for_role(role: Role) -> io::Result<Filter> {
        let build = || {
            let mut allowed = allowed_with_some_arguments()?;
            let groups = [COMPUTING, INTERPRETING, COMPILING].into_iter().zip(OLDER);
            for (calls, older) in groups.take(role as usize + 1) {
                allowed.extend(calls.iter().chain(older).map(|&call| (call, Vec::new())));
            }
            let otherwise = SeccompAction::Errno(ENOSYS as u32);
            SeccompFilter::new(allowed, otherwise, SeccompAction::Allow, architecture()?)?
                .try_into()
        };
        build().map(Filter).map_err(|error: BackendError| io::Error::other(error))
    }

    pub fn install(&mut self) -> io::Result<()> {
        for instruction in self.0.iter_mut().filter(|instruction| instruction.k == OWN_PID) {
            instruction.k = std::process::id();
        }
        seccompiler::apply_filter(&self.0).map_err(|_| io::Error::last_os_error())
    }
}

fn architecture() -> Result<TargetArch, BackendError> {
    std::env::consts::ARCH.try_into()
}

/// A call is allowed if it meets all the conditions of any one of its rules.
fn allowed_with_some_arguments() -> Result<BTreeMap<c_long, Vec<SeccompRule>>, BackendError> {
    let compare = |argument, how, value: c_int| {
        SeccompCondition::new(argument, SeccompCmpArgLen::Dword, how, value as u64)
    };
    let is = |argument, value| compare(argument, SeccompCmpOp::Eq, value);
    let has = |argument, bits| compare(argument, SeccompCmpOp::MaskedEq(bits as u64), bits);
    let lacks = |argument, bits: c_int| compare(argument, SeccompCmpOp::MaskedEq(bits as u64), 0);
    let is_null =
        |argument| SeccompCondition::new(argument, SeccompCmpArgLen::Qword, SeccompCmpOp::Eq, 0);
    let not_fatal = compare(2, SeccompCmpOp::Ne, SIGKILL)?;

    let mut rules = vec![
        // Threads, but no processes.
        (SYS_clone, vec![has(0, CLONE_THREAD)?]),
        (SYS_openat, vec![lacks(2, O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)?]),
        // How libc spells `fstat`.
        (SYS_newfstatat, vec![has(3, AT_EMPTY_PATH)?]),
        // The memory limit does not count shared anonymous mappings, nor stacks that grow.
        (SYS_mmap, vec![lacks(3, MAP_SHARED | MAP_GROWSDOWN)?]),
        (SYS_mmap, vec![lacks(3, MAP_ANONYMOUS | MAP_GROWSDOWN)?]),
        // `abort` signals itself. A SIGKILL is then always the machine's doing, never the job's.
        (SYS_tgkill, vec![is(0, OWN_PID as c_int)?, not_fatal]),
        // Limits can be read, but not set.
        (SYS_prlimit64, vec![is_null(2)?]),
        (SYS_ioctl, vec![is(1, FIOCLEX as c_int)?]),
        (SYS_ioctl, vec![is(1, FIONBIO as c_int)?]),
    ];
    // Not F_SETOWN, which sends signals to another process.
    for command in [F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_DUPFD, F_DUPFD_CLOEXEC] {
        rules.push((SYS_fcntl, vec![is(1, command)?]));
    }

    let mut allowed = BTreeMap::<_, Vec<_>>::new();
    for (call, conditions) in rules {
        allowed.entry(call).or_default().push(SeccompRule::new(conditions)?);
    }
    Ok(allowed)
}
