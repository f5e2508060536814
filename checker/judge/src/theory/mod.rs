//! Automata and grammars.

mod first_follow;
pub mod grammars;

use crate::Exam;

pub(crate) fn exams() -> Vec<Exam> {
    vec![first_follow::EXAM]
}
