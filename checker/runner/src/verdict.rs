//! Comparing what happened with what a file expects.

use phasebook_core::front::{Diagnostic, Lines};
use phasebook_core::runtime::Trap;

use crate::expectation::{Expect, Expectation};
use crate::report::Problem;
use crate::suite::Case;

/// A test may print this much.
pub const MAX_OUTPUT_BYTES: usize = 1 << 20;
/// Only so many of a test's failed assertions are kept.
pub const MAX_FAILED_ASSERTIONS: usize = 20;

/// One run of one test.
#[derive(Default, PartialEq)]
pub struct Run {
    pub output: Vec<u8>,
    pub failed_assertions: Vec<Trap>,
    pub stop: Option<Stop>,
}

/// Why a run ended early.
#[derive(PartialEq)]
pub enum Stop {
    Trap(Trap),
    /// A run-time error of an outside compiler, which words its own message.
    Reported(String),
    /// Never what a test expects: a crash, a flood, no end.
    Abnormal(String),
}

impl Stop {
    pub fn timed_out(limit: std::time::Duration) -> Stop {
        Stop::Abnormal(format!("did not end within {limit:?}; --timeout allows longer"))
    }

    pub fn flooded() -> Stop {
        Stop::Abnormal(format!("printed more than {} MiB", MAX_OUTPUT_BYTES >> 20))
    }
}

pub fn judge(case: &Case, run: &Run) -> Vec<Problem> {
    let mut problems: Vec<_> =
        run.failed_assertions.iter().map(|failure| Problem::of_trap(case.line, failure)).collect();
    let ending = judge_ending(case, run.stop.as_ref());
    // Output cut short by a wrong ending is no second problem.
    problems.extend(ending.or_else(|| judge_output(case, &run.output)));
    problems
}

fn judge_ending(case: &Case, stop: Option<&Stop>) -> Option<Problem> {
    let is_met = |expected: &Expectation, trap: &Trap| {
        trap.to_string().contains(&expected.text)
            && trap.position().is_none_or(|at| at.line == expected.line)
    };
    match (case.expected(Expect::Trap).next(), stop) {
        (None, None) | (Some(_), Some(Stop::Reported(_))) => None,
        (Some(expected), Some(Stop::Trap(trap))) if is_met(expected, trap) => None,
        (Some(expected), None) => Some(Problem::new(
            expected.line,
            format!("expected the run-time error `{}`, but it ran to its end", expected.text),
        )),
        (_, Some(Stop::Trap(trap))) => Some(Problem::of_trap(case.line, trap)),
        (_, Some(Stop::Reported(why) | Stop::Abnormal(why))) => Some(Problem::new(case.line, why)),
    }
}

fn judge_output(case: &Case, output: &[u8]) -> Option<Problem> {
    let last = case.expected(Expect::Output).last()?;
    let output = String::from_utf8_lossy(output);
    let mut printed = output.lines().map(str::trim_end);
    for Expectation { line, text, .. } in case.expected(Expect::Output) {
        match printed.next() {
            Some(found) if found == text => {}
            Some(found) => {
                return Some(Problem::new(
                    *line,
                    format!("expected the line `{text}`, found `{found}`"),
                ));
            }
            None => {
                return Some(Problem::new(
                    *line,
                    format!("expected the line `{text}`, but the output ended"),
                ));
            }
        }
    }
    printed
        .next()
        .map(|extra| Problem::new(last.line, format!("expected no more output, found `{extra}`")))
}

/// Every expected error must be there, and no other.
pub fn judge_rejection(
    source: &str,
    expected: &[Expectation],
    found: &[Diagnostic],
) -> Vec<Problem> {
    let lines = Lines::new(source);
    let meets = |error: &Diagnostic, Expectation { line, text, .. }: &Expectation| {
        lines.position(error.span).line == *line
            && (error.kind.word() == text || error.message.contains(text))
    };
    let missing =
        expected.iter().filter(|expectation| !found.iter().any(|error| meets(error, expectation)));
    let extra =
        found.iter().filter(|error| !expected.iter().any(|expectation| meets(error, expectation)));
    let missing = missing.map(|Expectation { line, text, .. }| {
        Problem::new(*line, format!("expected the error `{text}` here"))
    });
    missing.chain(extra.map(|error| Problem::of_error(&lines, error))).collect()
}

impl std::fmt::Display for Stop {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Stop::Trap(trap) => trap.fmt(f),
            Stop::Reported(why) | Stop::Abnormal(why) => f.write_str(why),
        }
    }
}
