//! The checker's side of the protocol.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use phasebook_protocol::worker::{Hello, Response, VERSION};
use phasebook_protocol::{Fault, Reply, Solver, encode};
use phasebook_sandbox::{Allowance, Confinement, Ending, Job, Process};
use tempfile::TempDir;

use crate::rules::{bytes, seconds};
use crate::{Limits, Workshop};

/// How much of what a case printed is shown.
const MAX_PRINTED_BYTES: usize = 4 << 10;

/// A solution that is ready to run.
#[derive(Clone)]
pub struct Program {
    pub job: Job,
    exercise: &'static str,
    limits: Limits,
    confinement: Confinement,
    /// Whether it is ours, so that its failing to start is no student's mistake.
    is_trusted: bool,
    _folder: Arc<TempDir>,
}

/// A program as a [`Solver`]. It starts when it is asked, and starts again after a fault.
pub struct Worker {
    program: Program,
    process: Option<Process>,
    /// A question that the process has been sent, and whose answer has not been taken.
    foreseen: Option<String>,
    /// Of the limit for the whole exercise, which colleagues share.
    time_left: Arc<Mutex<Duration>>,
    is_sitting: bool,
}

impl Program {
    pub(crate) fn new(shop: &Workshop, exercise: &'static str, job: Job, folder: TempDir) -> Self {
        let (limits, confinement) = (shop.rules.limits, shop.running);
        Program { job, exercise, limits, confinement, is_trusted: false, _folder: folder.into() }
    }

    pub(crate) fn trusted(self) -> Program {
        Program { is_trusted: true, ..self }
    }

    pub fn worker(&self) -> Worker {
        let time_left = Arc::new(seconds(self.limits.exercise_seconds).into());
        Worker {
            program: self.clone(),
            process: None,
            foreseen: None,
            time_left,
            is_sitting: false,
        }
    }

    /// A worker for an exam. There a failure counts only in a fresh process, so one that has
    /// answered before is given less time, and a runaway is not waited for twice.
    pub(crate) fn sitter(&self) -> Worker {
        Worker { is_sitting: true, ..self.worker() }
    }
}

impl Solver for Worker {
    fn ask(&mut self, question: &str) -> Reply {
        let mut printed = String::new();
        let answer = self.answer(question, &mut printed);
        Reply { answer, printed }
    }

    fn foresee(&mut self, question: &str) {
        if let (Some(process), None) = (&mut self.process, &self.foreseen) {
            process.send_ahead(format!("{question}\n").as_bytes());
            self.foreseen = Some(question.to_owned());
        }
    }

    fn restart(&mut self) {
        (self.process, self.foreseen) = (None, None);
    }
}

impl Worker {
    /// Another process of the same program, to answer other questions at the same time.
    pub(crate) fn colleague(&self) -> Worker {
        let (time_left, is_sitting) = (self.time_left.clone(), self.is_sitting);
        Worker { time_left, is_sitting, ..self.program.worker() }
    }

    fn time_left(&self) -> MutexGuard<'_, Duration> {
        self.time_left.lock().expect("nothing panics under this lock")
    }

    fn charge(&self, time: Duration) {
        let mut left = self.time_left();
        *left = left.saturating_sub(time);
    }

    /// Sees whether the program starts and speaks the protocol.
    pub(crate) fn greet(&mut self) -> anyhow::Result<()> {
        let mut printed = String::new();
        let started = self.start(&mut printed);
        started.map(drop).map_err(|fault| anyhow::anyhow!("{fault}\n{printed}"))
    }

    fn answer(&mut self, question: &str, printed: &mut String) -> Result<String, Fault> {
        if self.time_left().is_zero() {
            return Err(Fault::TimeLimit);
        }
        if self.foreseen.as_ref().is_some_and(|foreseen| foreseen != question) {
            self.restart();
        }
        let input = if self.foreseen.take().is_some() { "" } else { &format!("{question}\n") };
        let is_hurried = self.is_sitting && self.process.is_some();
        let time = seconds(self.program.limits.case_seconds) / if is_hurried { 8 } else { 1 };
        let mut process = match self.process.take() {
            Some(process) => process,
            None if self.program.is_trusted => self.start(printed).map_err(|fault| {
                let program = self.program.job.program.display();
                Fault::Checker(format!("{program} does not start: {fault}\n{printed}"))
            })?,
            None => self.start(printed)?,
        };
        let line = self.next_line(&mut process, input, time, printed)?;
        let response = serde_json::from_slice(&line)
            .map_err(|why| Fault::Crash(format!("its response breaks the protocol: {why}")))?;
        self.process = Some(process);
        match response {
            Response::Answer(answer) => Ok(Box::<str>::from(answer).into()),
            // A solution does not get to say that it should not be marked.
            Response::Fault(Fault::Checker(cause)) => Err(Fault::Crash(cause)),
            Response::Fault(fault) => Err(fault),
        }
    }

    fn start(&mut self, printed: &mut String) -> Result<Process, Fault> {
        let mut process =
            Process::start(&self.program.job, self.program.confinement).map_err(checker)?;
        let expected = Hello { protocol: VERSION, exercise: self.program.exercise.to_owned() };
        let hello =
            self.next_line(&mut process, "", seconds(self.program.limits.case_seconds), printed)?;
        if serde_json::from_slice::<Hello>(&hello).is_ok_and(|hello| hello == expected) {
            Ok(process)
        } else {
            Err(Fault::Crash(format!("its first line must be {}", encode(&expected))))
        }
    }

    fn next_line(
        &mut self,
        process: &mut Process,
        input: &str,
        time: Duration,
        printed: &mut String,
    ) -> Result<Vec<u8>, Fault> {
        let output = bytes(self.program.limits.output_mib) as usize;
        let allowance = Allowance {
            time,
            line_bytes: output,
            printed_bytes: output,
            kept_bytes: MAX_PRINTED_BYTES,
        };
        let exchange = process.exchange(input.as_bytes(), &allowance).map_err(checker)?;
        self.charge(exchange.time);
        *printed += &exchange.printed;
        match exchange.ending {
            Ending::Line(line) => Ok(line),
            Ending::OutOfTime | Ending::TooMuchOutput => {
                // How far it got depends on the machine, and feedback should not.
                printed.truncate(printed.floor_char_boundary(MAX_PRINTED_BYTES / 2));
                let is_late = exchange.ending == Ending::OutOfTime;
                Err(if is_late { Fault::TimeLimit } else { Fault::OutputLimit })
            }
            Ending::Exited(status) => Err(cause_of_death(status, printed)),
        }
    }
}

/// Takes the last words of Rust's runtime out of `printed`, since they name a thread by number.
fn cause_of_death(status: ExitStatus, printed: &mut String) -> Fault {
    let mut ends_with = |words: &str| {
        let found = printed.rfind(words);
        found.map(|at| printed.truncate(printed[..at].rfind('\n').unwrap_or(0))).is_some()
    };
    match status.signal() {
        Some(libc::SIGKILL) => checker("the solution was killed; the machine may be out of memory"),
        Some(libc::SIGABRT) if ends_with("memory allocation of") => Fault::MemoryLimit,
        Some(libc::SIGABRT) if ends_with("has overflowed its stack") => {
            Fault::Crash("its stack overflowed; does every recursion end?".into())
        }
        _ => Fault::Crash(format!("it ended with {status}")),
    }
}

fn checker(cause: impl ToString) -> Fault {
    Fault::Checker(cause.to_string())
}
