//! Runs tests that are written in the course language.
//!
//! A file's tests are its `pub def`s without parameters, and its top level. Comments may say what
//! each prints and how it ends. The runner makes every comparison itself, so a compiler that gets
//! `==` wrong cannot vouch for itself.

#![cfg(unix)]

mod expectation;
mod inside;
mod outside;
pub mod report;
mod suite;
mod verdict;

use std::time::{Duration, Instant};

use phasebook_engine::{Compiler, Engine};

use report::{Problem, TestResult};
use suite::Suite;

/// What runs the tests.
pub enum Subject {
    /// Each of these, and they must agree.
    Engines(Vec<Engine>),
    /// A shell command that acts as `phasebook run --quiet {}` does.
    Command(String),
}

pub struct Runner<'a> {
    pub compiler: &'a Compiler,
    pub subject: &'a Subject,
    /// Only tests whose `file::name` contains this are run.
    pub filter: &'a str,
    /// For each test on each engine.
    pub timeout: Duration,
}

impl Runner<'_> {
    /// The results of one file's tests, in source order. An error is a fault of the machine.
    pub fn run_file(&self, file: &str, source: &str) -> std::io::Result<Vec<TestResult>> {
        let start = Instant::now();
        let is_chosen = |name: &str| format!("{file}::{name}").contains(self.filter);
        let outcomes = match Suite::read(self.compiler, source) {
            Ok(Suite::Tests(mut tests)) => {
                tests.cases.retain(|case| is_chosen(&case.name));
                let problems = match self.subject {
                    _ if tests.cases.is_empty() => Vec::new(),
                    Subject::Engines(engines) => {
                        inside::run(self.compiler, engines, &tests, self.timeout)?
                    }
                    Subject::Command(command) => {
                        outside::run(command, source, &tests, self.timeout)?
                    }
                };
                tests
                    .cases
                    .into_iter()
                    .zip(problems)
                    .map(|(case, problems)| (case.name, case.line, problems))
                    .collect()
            }
            Ok(Suite::Rejection { .. }) if !is_chosen("rejection") => Vec::new(),
            Ok(Suite::Rejection { expected, found }) => {
                let problems = match self.subject {
                    Subject::Engines(_) => verdict::judge_rejection(source, &expected, &found),
                    Subject::Command(command) => {
                        outside::reject(command, source, &expected, self.timeout)?
                    }
                };
                vec![("rejection".to_owned(), expected[0].line, problems)]
            }
            // The filter cannot rule out tests that could not even be listed.
            Err(problems) => vec![("compilation".to_owned(), 1, problems)],
        };
        let seconds = start.elapsed().as_secs_f64() / outcomes.len() as f64;
        let result = |(name, line, problems): (_, _, Vec<Problem>)| {
            TestResult::new(file, name, line, problems, seconds)
        };
        Ok(outcomes.into_iter().map(result).collect())
    }
}
