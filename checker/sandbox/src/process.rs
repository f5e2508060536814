//! Talking to a running job without ever blocking on it.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::process::{Child, ExitStatus};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};
use rustix::process::{Pid, Signal, WaitOptions, kill_process_group, waitpgid};

use crate::launch::{Pipes, launch};
use crate::printed::Printed;
use crate::stopwatch::{Stopwatch, TICK};
use crate::{Confinement, Job};

/// A running job. It reads standard input, writes lines to descriptor 3, and prints what it likes.
/// Dropping it ends the job and all that the job started.
pub struct Process {
    child: Child,
    is_gone: bool,
    stopwatch: Stopwatch,
    input: PipeWriter,
    /// Input for which the pipe has had no room yet.
    unsent: VecDeque<u8>,
    printed: Incoming,
    lines: Incoming,
    /// What has come on descriptor 3 and has not been returned yet.
    pending: Vec<u8>,
}

/// What a process may use up in one exchange.
pub struct Allowance {
    pub time: Duration,
    pub line_bytes: usize,
    pub printed_bytes: usize,
    /// How much of what it prints is kept.
    pub kept_bytes: usize,
}

pub struct Exchange {
    pub ending: Ending,
    /// Its standard output and standard error, together.
    pub printed: String,
    /// The time that it was charged.
    pub time: Duration,
}

#[derive(Debug, PartialEq)]
pub enum Ending {
    /// It wrote this line. After any other ending, the process is gone.
    Line(Vec<u8>),
    Exited(ExitStatus),
    OutOfTime,
    TooMuchOutput,
}

struct Incoming {
    pipe: PipeReader,
    is_open: bool,
}

impl Allowance {
    /// For a process that is expected to print and exit.
    pub fn for_printing(time: Duration, kept_bytes: usize) -> Allowance {
        Allowance { time, line_bytes: 0, printed_bytes: 16 << 20, kept_bytes }
    }
}

impl Process {
    pub fn start(job: &Job, confinement: Confinement) -> io::Result<Process> {
        let (input, printed, lines) = (io::pipe()?, io::pipe()?, io::pipe()?);
        ioctl_fionbio(&input.1, true)?;
        let ours = (Incoming::new(printed.0)?, Incoming::new(lines.0)?);
        let theirs = Pipes { input: input.0, printed: printed.1, lines: lines.1 };
        let child = launch(job, confinement, theirs).map_err(|error| {
            let program = job.program.display();
            io::Error::new(error.kind(), format!("cannot start {program}: {error}"))
        })?;
        let (printed, lines) = ours;
        Ok(Process {
            stopwatch: Stopwatch::start(Pid::from_child(&child)),
            child,
            is_gone: false,
            input: input.1,
            unsent: VecDeque::new(),
            printed,
            lines,
            pending: Vec::new(),
        })
    }

    /// Sends input early. The next exchange is charged for the work that it causes.
    pub fn send_ahead(&mut self, input: &[u8]) {
        self.unsent.extend(input);
        // What cannot be sent stays unsent, so the exchange meets the same error.
        let _ = self.send();
    }

    /// Sends `input`, and waits for a line, for the process to end, or for a limit to be passed.
    /// An error is the machine's, never the process's.
    pub fn exchange(&mut self, input: &[u8], allowance: &Allowance) -> io::Result<Exchange> {
        self.unsent.extend(input);
        self.stopwatch.resume();
        let mut printed = Printed::keeping(allowance.kept_bytes);
        let (mut buffer, mut searched) = ([0; 1 << 16], 0);
        let ending = loop {
            self.send()?;
            // In this order, so that all that came before an exit or a line is seen with it. The
            // end of the pipes is no sign: a stray child can hold them open.
            let status = self.child.try_wait()?;
            let arrived = self.lines.read(&mut buffer)?;
            self.pending.extend(arrived);
            let is_quiet = arrived.is_empty();
            while printed.total <= allowance.printed_bytes {
                match self.printed.read(&mut buffer)? {
                    [] => break,
                    arrived => printed.push(arrived),
                }
            }

            let newline = self.pending[searched..].iter().position(|&byte| byte == b'\n');
            searched = newline.map_or(self.pending.len(), |offset| searched + offset);
            if searched > allowance.line_bytes || printed.total > allowance.printed_bytes {
                break Ending::TooMuchOutput;
            } else if newline.is_some() {
                let mut line: Vec<u8> = self.pending.drain(..=searched).collect();
                line.pop();
                break Ending::Line(line);
            } else if let Some(status) = status.filter(|_| is_quiet) {
                break Ending::Exited(status);
            } else if self.stopwatch.read() > allowance.time {
                break Ending::OutOfTime;
            }
            self.wait_for_news()?;
        };
        let time = self.stopwatch.lap();
        if !matches!(ending, Ending::Line(_)) {
            self.end();
        }
        Ok(Exchange { ending, printed: printed.into_text(), time })
    }

    fn send(&mut self) -> io::Result<()> {
        if !self.unsent.is_empty() {
            match self.input.write(self.unsent.make_contiguous()) {
                Ok(sent) => drop(self.unsent.drain(..sent)),
                Err(error) if error.kind() == ErrorKind::BrokenPipe => self.unsent.clear(),
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn wait_for_news(&self) -> io::Result<()> {
        let open = [&self.printed, &self.lines].into_iter().filter(|incoming| incoming.is_open);
        let mut pipes: Vec<_> = open.map(|open| PollFd::new(&open.pipe, PollFlags::IN)).collect();
        // A process that has closed its pipes is most likely an instant from its exit.
        let patience = if pipes.is_empty() { Duration::from_millis(1) } else { TICK };
        if !self.unsent.is_empty() {
            pipes.push(PollFd::new(&self.input, PollFlags::OUT));
        }
        match poll(&mut pipes, Timespec::try_from(patience).ok().as_ref()) {
            Ok(_) | Err(Errno::INTR) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    fn end(&mut self) {
        if !std::mem::replace(&mut self.is_gone, true) {
            // Each of these fails only if there is nothing left to end.
            let group = Pid::from_child(&self.child);
            let _ = kill_process_group(group, Signal::KILL);
            let _ = self.child.kill();
            let _ = self.child.wait();
            while waitpgid(group, WaitOptions::empty()).is_ok() {}
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

impl Incoming {
    fn new(pipe: PipeReader) -> io::Result<Incoming> {
        ioctl_fionbio(&pipe, true)?;
        Ok(Incoming { pipe, is_open: true })
    }

    /// What has arrived, which may be nothing.
    fn read<'a>(&mut self, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
        match self.pipe.read(buffer) {
            Ok(length) => {
                self.is_open = length > 0;
                Ok(&buffer[..length])
            }
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(&[]),
            Err(error) => Err(error),
        }
    }
}
