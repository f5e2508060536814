//! Running a student's machine code where a crash or an endless loop does no harm.

#![allow(unsafe_code)]

use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use phasebook_protocol::{decode, encode};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Does `work` in a copy of this process. The error completes "the program ...".
pub fn isolated<T: Serialize + DeserializeOwned>(
    limit: Duration,
    work: impl FnOnce() -> T,
) -> Result<T, String> {
    let cannot_start = |error| format!("could not be started: {error}");
    let (mut reader, mut writer) = std::io::pipe().map_err(cannot_start)?;
    // SAFETY: the child only computes, allocates (which libc keeps working across a fork), writes to
    // its pipe and exits without unwinding. It takes no lock that another thread could hold.
    let child = unsafe { libc::fork() };
    if child == 0 {
        // SAFETY: the alarm's default action ends the child.
        unsafe { libc::alarm(limit.as_secs() as libc::c_uint + 1) };
        let answer = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| encode(&work())));
        let sent = answer.is_ok_and(|answer| writer.write_all(answer.as_bytes()).is_ok());
        // SAFETY: this skips the exit handlers, which belong to the parent.
        unsafe { libc::_exit((!sent).into()) };
    } else if child < 0 {
        return Err(cannot_start(std::io::Error::last_os_error()));
    }
    drop(writer);
    let (mut answer, mut status) = (String::new(), 0);
    let read = reader.read_to_string(&mut answer);
    // SAFETY: `child` is ours, and the pointer is to a local.
    unsafe { libc::waitpid(child, &mut status, 0) };
    match ExitStatus::from_raw(status) {
        status if status.signal() == Some(libc::SIGALRM) => Err("does not end".into()),
        status if !status.success() || read.is_err() => Err(format!("crashes ({status})")),
        _ => decode(&answer),
    }
}
