//! The line protocol between the checker and a solution: one line of JSON asks, one answers.
//!
//! This crate is linked with students' code, so it holds no solution and no judge.

pub mod task;
pub mod worker;

use std::sync::{Arc, Mutex};

use serde::Serialize;
use serde::de::DeserializeOwned;

/// This crate's own source, from which the checker builds what students' code is linked with.
#[cfg(feature = "sources")]
pub static SOURCES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");

/// A message may nest this deep, so that decoding it cannot exhaust the stack.
pub const MAX_MESSAGE_NESTING: usize = 1_000;

/// An exercise as the protocol sees it: a trait's method, with its arguments made into a record.
pub trait Task {
    const ID: &str;
    /// The exercise's trait, as `dyn Trait`.
    type Phase: ?Sized;
    type Question: Serialize + DeserializeOwned;
    type Answer: Serialize + DeserializeOwned;

    fn solve(phase: &Self::Phase, question: Self::Question) -> Self::Answer;

    /// Decodes a question, solves it, and encodes the answer.
    fn answer(phase: &Self::Phase, question: &str) -> Result<String, Fault> {
        Ok(encode(&Self::solve(phase, decode(question).map_err(Fault::Checker)?)))
    }
}

/// Something that answers one exercise's questions: a confined process, or a phase in this one.
pub trait Solver {
    fn ask(&mut self, question: &str) -> Reply;

    /// Tells what will be asked next, so that work on it can begin while an answer is judged.
    fn foresee(&mut self, _question: &str) {}

    /// Forgets earlier questions, so that a failure can be confirmed apart from them.
    fn restart(&mut self) {}
}

pub struct Reply {
    pub answer: Result<String, Fault>,
    /// What the solution printed meanwhile.
    pub printed: String,
}

/// Why a question got no answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    /// With the message and its place.
    Panic(String),
    /// The process died, or broke the protocol; with the cause.
    Crash(String),
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    /// The checker or the machine failed. This is never the student's mistake.
    Checker(String),
}

impl<F: FnMut(&str) -> Result<String, Fault>> Solver for F {
    fn ask(&mut self, question: &str) -> Reply {
        Reply { answer: self(question), printed: String::new() }
    }
}

/// A [`Solver`] in the guise of its exercise's trait, so that it can stand in a pipeline.
///
/// The traits have no way to report a crash, so a fault unwinds with a [`RemoteFault`].
#[derive(Clone)]
pub struct Remote(pub Arc<Mutex<dyn Solver + Send>>);

pub struct RemoteFault {
    pub exercise: &'static str,
    pub fault: Fault,
}

impl Remote {
    fn call<T: Task>(&self, question: &T::Question) -> T::Answer {
        let reply = self.0.lock().expect("asking does not panic").ask(&encode(question));
        let answer = reply.answer.and_then(|answer| decode(&answer).map_err(Fault::Crash));
        answer.unwrap_or_else(|fault| {
            std::panic::resume_unwind(Box::new(RemoteFault { exercise: T::ID, fault }))
        })
    }
}

pub fn encode(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect("messages are plain data")
}

pub fn decode<T: DeserializeOwned>(line: &str) -> Result<T, String> {
    if nesting(line) > MAX_MESSAGE_NESTING {
        return Err(format!("it nests more than {MAX_MESSAGE_NESTING} deep"));
    }
    let mut reader = serde_json::Deserializer::from_str(line);
    reader.disable_recursion_limit();
    let message = T::deserialize(&mut reader).map_err(|error| error.to_string())?;
    reader.end().map_err(|error| error.to_string())?;
    Ok(message)
}

/// serde_json's own limit is fixed at 128, which thirty nested `if`s exceed.
fn nesting(json: &str) -> usize {
    let (mut depth, mut deepest, mut in_string) = (0_usize, 0, false);
    let mut bytes = json.bytes();
    while let Some(byte) = bytes.next() {
        match (byte, in_string) {
            (b'\\', true) => _ = bytes.next(),
            (b'"', _) => in_string = !in_string,
            (b'[' | b'{', false) => depth += 1,
            (b']' | b'}', false) => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Fault::Panic(message) => write!(f, "it panicked: {message}"),
            Fault::Crash(cause) => write!(f, "it crashed: {cause}"),
            Fault::TimeLimit => f.write_str("it did not finish in time"),
            Fault::MemoryLimit => f.write_str("it ran out of memory"),
            Fault::OutputLimit => f.write_str("it printed or returned too much"),
            Fault::Checker(cause) => write!(f, "the checker failed: {cause}"),
        }
    }
}
