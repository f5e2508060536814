//! The solution's side of the protocol, which docs/protocol.md describes.

use std::io::{BufRead, Write};
use std::sync::Mutex;

use phasebook_core::runtime::STACK_BYTES;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{Fault, encode};

/// The version of the protocol, questions and answers included.
pub const VERSION: u32 = 1;

/// Answers go to this file descriptor, so that a solution may print what it likes.
pub const ANSWERS_DESCRIPTOR: i32 = 3;

/// If this variable names a file, the worker answers the questions in it on standard output. That
/// is how it runs under a debugger.
pub const QUESTIONS_VARIABLE: &str = "PHASEBOOK_QUESTIONS";

/// A worker's first line.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Hello {
    pub protocol: u32,
    pub exercise: String,
}

/// A worker's line for each question.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Response {
    Answer(Box<RawValue>),
    Fault(Fault),
}

type Answerer<'a> = dyn Fn(&str) -> Result<String, Fault> + Sync + 'a;

static LAST_PANIC: Mutex<String> = Mutex::new(String::new());

/// Answers the checker's questions until it has no more.
pub fn serve(exercise: &str, answer: &Answerer) {
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.payload_as_str().unwrap_or("no message");
        let place = panic.location().map(|place| format!(" (at {place})")).unwrap_or_default();
        *LAST_PANIC.lock().expect("nothing panics under this lock") = format!("{message}{place}");
    }));
    let served = match std::env::var_os(QUESTIONS_VARIABLE) {
        Some(file) => std::fs::read(file)
            .and_then(|questions| converse(exercise, answer, &*questions, std::io::stdout())),
        None => answers()
            .and_then(|answers| converse(exercise, answer, std::io::stdin().lock(), answers)),
    };
    if let Err(error) = served {
        eprintln!("the worker for `{exercise}` cannot talk to the checker: {error}");
    }
}

fn converse(
    exercise: &str,
    answer: &Answerer,
    questions: impl BufRead,
    mut answers: impl Write,
) -> std::io::Result<()> {
    let mut say = |line: String| answers.write_all((line + "\n").as_bytes());
    say(encode(&Hello { protocol: VERSION, exercise: exercise.to_owned() }))?;
    for question in questions.lines() {
        let response = respond(answer, &question?)?;
        // What was printed without a newline belongs to this question, not to the next.
        std::io::stdout().flush()?;
        say(response)?;
    }
    Ok(())
}

/// Each question has a thread of its own: the stack is then the same on every machine, and
/// thread-local state, the keys of hash maps included, does not depend on earlier questions.
fn respond(answer: &Answerer, question: &str) -> std::io::Result<String> {
    let outcome = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("solution".into()).stack_size(STACK_BYTES);
        thread.spawn_scoped(scope, || answer(question)).map(|thread| thread.join())
    })?;
    let last_panic = || LAST_PANIC.lock().expect("nothing panics under this lock").clone();
    Ok(match outcome.unwrap_or_else(|_| Err(Fault::Panic(last_panic()))) {
        Ok(answer) => format!("{{\"answer\":{answer}}}"),
        Err(fault) => encode(&Response::Fault(fault)),
    })
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn answers() -> std::io::Result<std::fs::File> {
    use std::os::fd::BorrowedFd;
    // SAFETY: the checker opens the descriptor before it starts a worker, and nothing closes it.
    // In a worker started by hand, duplicating it fails cleanly.
    Ok(unsafe { BorrowedFd::borrow_raw(ANSWERS_DESCRIPTOR) }.try_clone_to_owned()?.into())
}

#[cfg(not(unix))]
fn answers() -> std::io::Result<std::fs::File> {
    Err(std::io::ErrorKind::Unsupported.into())
}
