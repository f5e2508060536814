//! Running tests on our own engines: one compilation per file and engine, then a call per test.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use phasebook_core::recorder::End;
use phasebook_core::runtime::{Host, Trap};
use phasebook_core::text::commas;
use phasebook_engine::{Compiler, Engine, Interrupt, Loaded};

use crate::report::Problem;
use crate::suite::{Case, Tests};
use crate::verdict::{MAX_FAILED_ASSERTIONS, MAX_OUTPUT_BYTES, Run, Stop, judge};

/// The problems of each case.
pub fn run(
    compiler: &Compiler,
    engines: &[Engine],
    tests: &Tests,
    timeout: Duration,
) -> std::io::Result<Vec<Vec<Problem>>> {
    let mut runs: Vec<Vec<(Engine, Run)>> = tests.cases.iter().map(|_| Vec::new()).collect();
    for &engine in engines {
        let run_all = |loaded: &Loaded| {
            for (case, runs) in tests.cases.iter().zip(&mut runs) {
                runs.push((engine, run_case(loaded, case, timeout)));
            }
        };
        compiler.load(engine, &tests.program, run_all).map_err(std::io::Error::other)?;
    }
    Ok(tests.cases.iter().zip(&runs).map(|(case, runs)| problems(case, runs)).collect())
}

fn run_case(loaded: &Loaded, case: &Case, timeout: Duration) -> Run {
    let (mut run, interrupt) = (Run::default(), &Interrupt::default());
    let end = std::thread::scope(|scope| {
        let (_running, finished) = channel::<()>();
        scope.spawn(move || {
            if finished.recv_timeout(timeout) == Err(RecvTimeoutError::Timeout) {
                interrupt.request();
            }
        });
        loaded.call_until(case.entry, &mut run, interrupt)
    });
    run.stop = end.err().map(|trap| match trap {
        Trap::Interrupted => Stop::timed_out(timeout),
        Trap::OutputRefused => Stop::flooded(),
        trap => Stop::Trap(trap),
    });
    run
}

/// A problem that only some engines have names them.
fn problems(case: &Case, runs: &[(Engine, Run)]) -> Vec<Problem> {
    let verdicts: Vec<_> = runs.iter().map(|(engine, run)| (*engine, judge(case, run))).collect();
    let mut problems: Vec<Problem> = Vec::new();
    for problem in verdicts.iter().flat_map(|(_, problems)| problems) {
        let having: Vec<_> = verdicts
            .iter()
            .filter(|(_, theirs)| theirs.contains(problem))
            .map(|pair| pair.0)
            .collect();
        let mut problem = problem.clone();
        if having.len() < runs.len() {
            problem.message += &format!(" (on {})", commas(having));
        }
        if !problems.contains(&problem) {
            problems.push(problem);
        }
    }
    problems.extend(disagreement(case, runs));
    problems
}

fn disagreement(case: &Case, runs: &[(Engine, Run)]) -> Option<Problem> {
    // Engines differ in how deep they can recurse and how far they get in time.
    let mut comparable = runs.iter().filter(|(_, run)| {
        !matches!(run.stop, Some(Stop::Abnormal(_) | Stop::Trap(Trap::StackOverflow)))
    });
    let (first, ours) = comparable.next()?;
    let (other, theirs) = comparable.find(|(_, run)| run != ours)?;
    let [ours, theirs] = [ours, theirs].map(|run| String::from_utf8_lossy(&run.output));
    let detail =
        match ours.split('\n').zip(theirs.split('\n')).find(|(ours, theirs)| ours != theirs) {
            Some((ours, theirs)) => {
                format!("{first} prints `{ours}` where {other} prints `{theirs}`")
            }
            None => format!("{first} and {other} end differently"),
        };
    Some(Problem::new(case.line, format!("the engines disagree: {detail}")))
}

impl Host for Run {
    fn print(&mut self, bytes: &[u8]) -> End {
        self.output.extend(bytes);
        if self.output.len() > MAX_OUTPUT_BYTES { Err(Trap::OutputRefused) } else { Ok(()) }
    }

    fn show(&mut self, _value: &str) -> End {
        Ok(())
    }

    fn assertion_failed(&mut self, failure: Trap) -> End {
        if self.failed_assertions.len() < MAX_FAILED_ASSERTIONS {
            self.failed_assertions.push(failure);
        }
        Ok(())
    }
}
