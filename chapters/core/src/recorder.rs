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
    let mut recorder = Recorder::new(max_steps);
    let mut runtime = Runtime::new(&mut recorder, variants);
    let end = run(&mut runtime);
    let steps = runtime.steps_taken();
    (Behaviour { output: recorder.output, end }, steps)
}

/// A run, kept so that it can be played to a host in another process.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recording {
    events: Vec<Event>,
    #[serde(with = "EndForm")]
    end: End,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Event {
    Print(Vec<u8>),
    Show(String),
    AssertionFailed(#[serde(with = "TrapForm")] Trap),
}

/// Like [`record`], but it leaves to a later host what top-level values and failed assertions do.
pub fn record_events(
    variants: &[String],
    max_steps: u64,
    run: impl FnOnce(&mut Runtime) -> End,
) -> Recording {
    let mut log = EventLog { limits: Recorder::new(max_steps), events: Vec::new() };
    let end = run(&mut Runtime::new(&mut log, variants));
    Recording { events: log.events, end }
}

impl Recording {
    pub fn replay(self, host: &mut dyn Host) -> End {
        for event in self.events {
            match event {
                Event::Print(bytes) => host.print(&bytes)?,
                Event::Show(value) => host.show(&value)?,
                Event::AssertionFailed(failure) => host.assertion_failed(failure)?,
            }
        }
        self.end
    }
}

struct Recorder {
    output: Vec<u8>,
    steps: u64,
}

impl Recorder {
    fn new(steps: u64) -> Recorder {
        Recorder { output: Vec::new(), steps }
    }
}

impl Host for Recorder {
    fn print(&mut self, bytes: &[u8]) -> End {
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

struct EventLog {
    /// Every event is also charged to this, which keeps the limits on steps and output.
    limits: Recorder,
    events: Vec<Event>,
}

impl Host for EventLog {
    fn print(&mut self, bytes: &[u8]) -> End {
        self.limits.print(bytes)?;
        match self.events.last_mut() {
            Some(Event::Print(earlier)) => earlier.extend(bytes),
            _ => self.events.push(Event::Print(bytes.to_vec())),
        }
        Ok(())
    }

    fn show(&mut self, value: &str) -> End {
        self.events.push(Event::Show(value.to_owned()));
        self.limits.show(value)
    }

    fn assertion_failed(&mut self, failure: Trap) -> End {
        self.limits.print(failure.to_string().as_bytes())?;
        self.events.push(Event::AssertionFailed(failure));
        Ok(())
    }

    fn grant_steps(&mut self) -> Result<u64, Trap> {
        self.limits.grant_steps()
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
