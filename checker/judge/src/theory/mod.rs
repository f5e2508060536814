//! Automata and grammars.

use crate::Exam;

pub(crate) fn exams() -> Vec<Exam> {
    vec![]
}
