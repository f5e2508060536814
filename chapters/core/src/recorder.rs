//! Running a program for its behaviour alone: what it printed, and how it ended.

use serde::{Deserialize, Serialize};

use crate::runtime::{Host, Position, Runtime, Trap};

/// A recorded program may print this much.
pub const MAX_RECORDED_BYTES: usize = 1 << 20;

/// All that can be observed of a run. Two translations of a program agree if these are equal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Behaviour {
    pub output: Vec<u8>,
    #[serde(with = "EndForm")]
    pub end: End,
}

/// How a run ended.
pub type End = Result<(), Trap>;

/// Gives `run` a runtime that allows `max_steps` steps, and returns what it did and the steps it
/// took. `variants` names the program's enum variants.
///
/// ```
/// use phasebook_core::recorder::record;
/// use phasebook_core::runtime::{Routine, Value};
///
/// let (behaviour, _) = record(&[], 100, |runtime| {
///     runtime.call(Routine::PrintFixed, &[Value::Float(1.5)]).map(drop)
/// });
/// assert_eq!(behaviour.output, b"1.500000\n");
/// ```
pub fn record(
    variants: &[String],
    max_steps: u64,
    run: impl FnOnce(&mut Runtime) -> End,
) -> (Behaviour, u64) {
    let mut recorder = Recorder { output: Vec::new(), steps: max_steps };
    let mut runtime = Runtime::new(&mut recorder, variants);
    let end = run(&mut runtime);
    let steps = runtime.steps_taken();
    (Behaviour { output: recorder.output, end }, steps)
}

struct Recorder {
    output: Vec<u8>,
    steps: u64,
}

impl Host for Recorder {
    fn print(&mut self, bytes: &[u8]) -> Result<(), Trap> {
        if self.output.len() + bytes.len() > MAX_RECORDED_BYTES {
            return Err(Trap::OutputRefused);
        }
        self.output.extend(bytes);
        Ok(())
    }

    fn grant_steps(&mut self) -> Result<u64, Trap> {
        match std::mem::take(&mut self.steps) {
            0 => Err(Trap::OutOfSteps),
            steps => Ok(steps),
        }
    }
}

impl std::fmt::Display for Behaviour {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&String::from_utf8_lossy(&self.output))?;
        match &self.end {
            Ok(()) => Ok(()),
            Err(trap) => writeln!(f, "{}", trap.report("program")),
        }
    }
}

/// The serialised form of [`End`]. The runtime's file cannot name serde, so it is derived here.
#[derive(Serialize, Deserialize)]
#[serde(remote = "End")]
enum EndForm {
    Ok(()),
    Err(#[serde(with = "TrapForm")] Trap),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Trap")]
enum TrapForm {
    DivisionByZero(Position),
    AssertionFailed(Position, Option<[String; 2]>),
    StackOverflow,
    OutOfSteps,
    OutputRefused,
    Interrupted,
}
