//! Finding the first of a student's phases that makes a program go wrong.
//!
//! The program is tried with their first phase, then their first two, and so on, and the reference
//! for the rest. The first trial that differs from the reference's names the phase. This needs no
//! comparison of intermediate forms, which may rightly differ.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use phasebook_core::front::{ErrorKind, typed};
use phasebook_core::recorder::{Behaviour, record};
use phasebook_core::runtime::Trap;
use phasebook_draw::escape::printable;
use phasebook_engine::{Compiler, Engine, Failure, Loaded};
use phasebook_judge::programs::compare;

use super::isolate::isolated;
use super::{Mine, catch, judge_one};
use crate::exit::wrong_input;

/// A program that takes the reference longer than this is run without being compared.
const MAX_REFERENCE_TIME: Duration = Duration::from_secs(5);
/// The plain routes do without the optimiser, so they may be this many times as slow.
const SLOWDOWN_ALLOWED: u32 = 100;

type Compile<'a> = &'a dyn Fn(&Compiler) -> Result<typed::Program, Failure>;

enum Observation {
    Rejected(ErrorKind, String),
    /// The behaviour of each entry.
    Ran(Vec<Behaviour>),
    Failed(String),
}

impl Mine {
    /// Checks that the program behaves as it does with the reference. The error names a phase.
    /// `source` is the program's text, if it has one that a judge could take as a case.
    pub fn vet(
        &self,
        engine: Engine,
        source: Option<&str>,
        compile: Compile,
    ) -> anyhow::Result<()> {
        let start = Instant::now();
        let expected =
            observe(&Compiler::new(None), Engine::default(), compile, MAX_REFERENCE_TIME);
        let limit = start.elapsed() * SLOWDOWN_ALLOWED + Duration::from_secs(2);
        let difference_with = |count| {
            difference(
                &expected,
                &observe(&self.compiler_with_first(count), engine, compile, limit),
            )
        };
        if !is_conclusive(&expected) || difference_with(self.phases.len()).is_none() {
            return Ok(());
        }
        for (count, (id, remote)) in (1..).zip(&self.phases) {
            if let Some(difference) = difference_with(count) {
                let judged =
                    source.map(|source| judge_one(id, remote, source)).transpose()?.flatten();
                let account = judged.unwrap_or_else(|| printable(&format!(": {difference}")));
                return Err(wrong_input(format!(
                    "your `{id}` is the first phase that goes wrong{account}"
                )));
            }
        }
        Err(wrong_input("your phases give different results from one run to the next"))
    }
}

fn is_conclusive(reference: &Observation) -> bool {
    match reference {
        Observation::Rejected(..) => true,
        Observation::Ran(runs) => runs.iter().all(|run| run.end != Err(Trap::StackOverflow)),
        Observation::Failed(_) => false,
    }
}

fn observe(compiler: &Compiler, engine: Engine, compile: Compile, limit: Duration) -> Observation {
    let run_entries = |loaded: &Loaded| -> Vec<Behaviour> {
        let entries = loaded.program.functions.iter().filter(|(_, function)| function.is_entry);
        entries
            .map(|(id, _)| {
                record(&loaded.program.variants, u64::MAX, |runtime| loaded.call(id, runtime)).0
            })
            .collect()
    };
    // A student's interpreter is a process of its own already.
    let run = |loaded: &Loaded| match engine {
        Engine::Tree => Ok(run_entries(loaded)),
        _ => isolated(limit, || run_entries(loaded)),
    };
    let trial = || Ok(compile(compiler).and_then(|program| compiler.load(engine, &program, run)));
    match quietly(|| catch(trial)) {
        Some(Ok(Ok(Ok(runs)))) => Observation::Ran(runs),
        Some(Ok(Ok(Err(death)))) => Observation::Failed(format!("the compiled program {death}")),
        Some(Ok(Err(Failure::Rejected(ref errors)))) if let Some(first) = errors.first() => {
            Observation::Rejected(first.kind, first.message.clone())
        }
        Some(Ok(Err(failure))) => Observation::Failed(failure.to_string()),
        Some(Err(crash)) => Observation::Failed(crash.to_string()),
        None => Observation::Failed("a later phase cannot work on what it gives".into()),
    }
}

/// A reference phase may panic on what a wrong phase gives it. That is a finding, not our fault.
pub fn quietly<T>(work: impl FnOnce() -> T) -> Option<T> {
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let result = catch_unwind(AssertUnwindSafe(work));
    std::panic::set_hook(hook);
    result.ok()
}

fn difference(expected: &Observation, found: &Observation) -> Option<String> {
    use Observation::{Failed, Ran, Rejected};
    match (expected, found) {
        (Rejected(ours, _), Rejected(theirs, _)) if ours == theirs => None,
        (Ran(ours), Ran(theirs)) if ours.len() != theirs.len() => {
            Some("the program's tests are not all there".into())
        }
        (Ran(ours), Ran(theirs)) => ours.iter().zip(theirs).find_map(|(ours, theirs)| {
            let mistake = compare(ours, theirs).err()?;
            let details = mistake.details.iter().map(|(label, text)| format!("\n{label}:\n{text}"));
            Some(mistake.summary.clone() + &details.collect::<String>())
        }),
        (_, Failed(why)) => Some(why.clone()),
        (Rejected(kind, message), _) => {
            Some(format!("the program should be rejected with `{kind}`: {message}"))
        }
        (_, Rejected(_, message)) => {
            Some(format!("the program is valid, but is rejected: {message}"))
        }
        (Failed(_), Ran(_)) => None,
    }
}
