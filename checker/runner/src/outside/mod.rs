//! Running tests on someone else's implementation of the language, one process per test.

mod instrument;
mod process;

use std::time::Duration;

use crate::expectation::Expectation;
use crate::report::Problem;
use crate::suite::Tests;
use crate::verdict::{Run, Stop, judge};
use instrument::Instrumented;
use process::{Finished, execute};

/// The problems of each case.
pub fn run(
    command: &str,
    source: &str,
    tests: &Tests,
    timeout: Duration,
) -> std::io::Result<Vec<Vec<Problem>>> {
    let run_case = |case| {
        let program = match Instrumented::new(source, tests, case) {
            Ok(program) => program,
            Err(problem) => return Ok(vec![problem]),
        };
        let run = match execute(command, &program.text, timeout)? {
            Ok(finished) => interpret(&program, finished),
            Err(stop) => Run { stop: Some(stop), ..Run::default() },
        };
        Ok(judge(case, &run))
    };
    tests.cases.iter().map(run_case).collect()
}

fn interpret(program: &Instrumented, Finished { succeeded, stdout, stderr }: Finished) -> Run {
    let (run, progress) = program.read(&stdout);
    let complaint = stderr.lines().next().unwrap_or_default();
    let stop = match (succeeded, progress.started, progress.finished) {
        (true, _, true) => None,
        (true, _, false) => {
            Some(Stop::Abnormal("the command succeeded without running the test to its end".into()))
        }
        (false, true, false) => Some(Stop::Reported(format!("stopped with an error: {complaint}"))),
        (false, ..) => Some(Stop::Abnormal(format!("the command failed: {complaint}"))),
    };
    Run { stop, ..run }
}

/// A rejection is the exit status 1, with a message that has the first error's line number.
pub fn reject(
    command: &str,
    source: &str,
    expected: &[Expectation],
    timeout: Duration,
) -> std::io::Result<Vec<Problem>> {
    let line = expected[0].line;
    let names_the_line = |text: &str| {
        text.split(|c: char| !c.is_ascii_digit()).any(|number| number.parse() == Ok(line))
    };
    let complaint = match execute(command, source, timeout)? {
        Ok(Finished { succeeded: true, .. }) => {
            "the program should be rejected, but was accepted".into()
        }
        Ok(Finished { stdout, stderr, .. })
            if names_the_line(&stderr) || names_the_line(&String::from_utf8_lossy(&stdout)) =>
        {
            return Ok(Vec::new());
        }
        Ok(_) => format!("the program was rejected, but the message does not name line {line}"),
        Err(stop) => stop.to_string(),
    };
    Ok(vec![Problem::new(line, complaint)])
}
