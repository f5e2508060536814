//! How a command ends: its exit status, and the message that goes with it.

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

/// What every command returns. An error is a [`Status::Fault`] unless it is a [`Refusal`].
pub type Outcome = anyhow::Result<Status>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Success = 0,
    /// The user's program, answer or input is wrong.
    WrongInput = 1,
    WrongCall = 2,
    /// The tool or the machine failed.
    Fault = 3,
}

/// An error that is the user's to fix.
#[derive(Debug)]
struct Refusal {
    status: Status,
    message: String,
}

pub fn wrong_input(message: impl ToString) -> anyhow::Error {
    Refusal { status: Status::WrongInput, message: message.to_string() }.into()
}

pub fn wrong_call(message: impl ToString) -> anyhow::Error {
    Refusal { status: Status::WrongCall, message: message.to_string() }.into()
}

pub fn conclude(outcome: Outcome) -> ExitCode {
    let error = match outcome {
        Ok(status) => return status.into(),
        Err(error) => error,
    };
    if error.downcast_ref::<std::io::Error>().is_some_and(|io| io.kind() == ErrorKind::BrokenPipe) {
        return Status::Success.into();
    }
    // With standard error closed as well, the status is all that can be said.
    let _ = writeln!(std::io::stderr(), "error: {error:#}");
    error.downcast_ref::<Refusal>().map_or(Status::Fault, |refusal| refusal.status).into()
}

impl Status {
    pub fn success_if(all_is_well: bool) -> Status {
        if all_is_well { Status::Success } else { Status::WrongInput }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> ExitCode {
        ExitCode::from(status as u8)
    }
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Refusal {}
