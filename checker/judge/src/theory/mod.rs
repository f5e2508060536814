//! Automata and grammars.
//!
//! A case is a pattern, several on separate lines, a printed automaton, or a grammar. A line such
//! as `// k = 2` gives the exercise's other arguments.

mod automata;
pub mod compare;
mod first_follow;
pub mod grammars;
mod language;
mod ll1;
mod lr;
pub mod patterns;
mod regex_parse;
mod scanner;
mod transform;

use std::str::FromStr;

use crate::Exam;

pub(crate) fn exams() -> Vec<Exam> {
    vec![
        regex_parse::EXAM,
        automata::THOMPSON,
        automata::SUBSET,
        automata::MINIMIZE,
        scanner::EXAM,
        first_follow::EXAM,
        first_follow::EXAM_K,
        ll1::EXAM,
        transform::EXAM,
        lr::SLR,
        lr::LALR,
    ]
}

/// The value on the line `// name = value`.
fn argument<T: FromStr>(case: &str, name: &str) -> Result<T, String> {
    let prefix = format!("// {name} = ");
    let value = case.lines().find_map(|line| line.strip_prefix(&prefix)?.trim_end().parse().ok());
    value.ok_or_else(|| format!("the case needs a line `{prefix}…`"))
}

/// The lines that give arguments, and the others.
fn split_arguments(case: &str) -> (String, Vec<&str>) {
    let (arguments, others): (Vec<_>, _) = case.lines().partition(|line| line.starts_with("// "));
    (arguments.into_iter().map(|line| format!("{line}\n")).collect(), others)
}
