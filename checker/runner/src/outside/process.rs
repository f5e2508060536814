//! Running a command on a program, with limits on its time and output.

use std::io::{self, Read};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::mpsc::channel;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};

use crate::verdict::{MAX_OUTPUT_BYTES, Stop};

/// A command that ended in order: with the exit status 0, or 1 for an error in the program.
pub struct Finished {
    pub succeeded: bool,
    pub stdout: Vec<u8>,
    /// Without the program's path, whose digits could pass for a line number.
    pub stderr: String,
}

/// The shell's exit statuses for a command that it cannot start.
const NOT_STARTED: [i32; 2] = [126, 127];

pub fn execute(
    template: &str,
    program: &str,
    timeout: Duration,
) -> io::Result<Result<Finished, Stop>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("test.ks").display().to_string();
    std::fs::write(&path, program)?;
    let line = template.replace("{}", &shell_words::quote(&path));
    let mut shell = Command::new("sh");
    shell.args(["-c", &line]).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = shell.process_group(0).spawn()?;

    let group = Pid::from_child(&child);
    // It fails only if they have all ended already.
    let kill_all = move || _ = kill_process_group(group, Signal::KILL);
    let drain = |pipe: Box<dyn Read + Send>| {
        std::thread::spawn(move || {
            let mut bytes = Vec::new();
            if pipe.take(MAX_OUTPUT_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_OUTPUT_BYTES {
                kill_all();
            }
            io::Result::Ok(bytes)
        })
    };
    let stdout = drain(Box::new(child.stdout.take().expect("it is piped")));
    let stderr = drain(Box::new(child.stderr.take().expect("it is piped")));
    let (ended, end) = channel();
    std::thread::spawn(move || ended.send(child.wait()));
    let status = end.recv_timeout(timeout);
    // A process left in the background would hold the pipes open.
    kill_all();

    let Ok(status) = status else { return Ok(Err(Stop::timed_out(timeout))) };
    let [stdout, stderr] =
        [stdout, stderr].map(|reader| reader.join().expect("reading does not panic"));
    let (status, stdout, stderr) = (status?, stdout?, stderr?);
    if stdout.len().max(stderr.len()) > MAX_OUTPUT_BYTES {
        return Ok(Err(Stop::flooded()));
    }
    let stderr = String::from_utf8_lossy(&stderr).replace(&path, "test.ks");
    match status.code() {
        Some(code @ (0 | 1)) => Ok(Ok(Finished { succeeded: code == 0, stdout, stderr })),
        Some(code) if NOT_STARTED.contains(&code) => Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            format!("cannot run `{template}`: {}", stderr.trim()),
        )),
        _ => Ok(Err(Stop::Abnormal(format!(
            "the command crashed ({status}) {}",
            stderr.lines().next().unwrap_or_default()
        )))),
    }
}
