//! Starting a job: what happens between `fork` and `exec`.

#![allow(unsafe_code)]

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::LazyLock;
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::platform::Cage;
use crate::{Confinement, Job};

/// The largest file that a job may write.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// The descriptor on which a job writes its lines.
const LINES_DESCRIPTOR: i32 = 3;

/// The child's ends of its pipes.
pub struct Pipes {
    pub input: PipeReader,
    pub printed: PipeWriter,
    pub lines: PipeWriter,
}

/// Starts `job` as the leader of a new process group.
pub fn launch(job: &Job, confinement: Confinement, pipes: Pipes) -> io::Result<Child> {
    let mut cage = Cage::build(job, confinement)?;
    let limits = [
        // Not the address space, of which rustc and most virtual machines reserve far more.
        (Resource::Data, job.memory_bytes),
        (Resource::Fsize, MAX_FILE_BYTES),
        (Resource::Core, 0),
    ];
    let mut command = Command::new(&job.program);
    command.args(&job.args).env_clear().envs(job.env.iter().cloned()).current_dir(&job.folder);
    command.stdin(pipes.input).stdout(pipes.printed.try_clone()?).stderr(pipes.printed);
    command.process_group(0);
    let prepare = move || {
        for (resource, limit) in limits {
            let limit = Some(limit.min(getrlimit(resource).maximum.unwrap_or(limit)));
            setrlimit(resource, Rlimit { current: limit, maximum: limit })?;
        }
        cage.enter()?;
        pass_on(&pipes.lines)
    };
    // SAFETY: `prepare` only makes system calls. It takes no lock and allocates nothing.
    unsafe { command.pre_exec(prepare) };
    spawn_from_lasting_thread(command)
}

fn pass_on(lines: &PipeWriter) -> io::Result<()> {
    // SAFETY: what the descriptor was before is of no use to the program that is about to start.
    let failed = unsafe {
        libc::dup2(lines.as_raw_fd(), LINES_DESCRIPTOR) < 0
            || libc::fcntl(LINES_DESCRIPTOR, libc::F_SETFD, 0) < 0
    };
    if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Linux kills a job when the *thread* that started it ends, so one thread starts them all.
fn spawn_from_lasting_thread(command: Command) -> io::Result<Child> {
    type Request = (Command, Sender<io::Result<Child>>);
    static REQUESTS: LazyLock<Sender<Request>> = LazyLock::new(|| {
        let (requests, inbox) = channel::<Request>();
        std::thread::spawn(move || {
            for (mut command, reply) in inbox {
                let child = spawn_when_closed(&mut command);
                drop(command);
                reply.send(child).expect("the caller waits");
            }
        });
        requests
    });
    let (reply, child) = channel();
    REQUESTS.send((command, reply)).expect("the thread never ends");
    child.recv().expect("the thread always replies")
}

/// A program that is open for writing cannot start. One that we have just written may still be, in
/// a child that was forked meanwhile and has not had its turn to run.
fn spawn_when_closed(command: &mut Command) -> io::Result<Child> {
    let deadline = Instant::now() + Duration::from_secs(5);
    loop {
        match command.spawn() {
            Err(error)
                if error.kind() == io::ErrorKind::ExecutableFileBusy
                    && Instant::now() < deadline =>
            {
                std::thread::sleep(Duration::from_millis(2));
            }
            result => return result,
        }
    }
}
