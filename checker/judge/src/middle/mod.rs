//! SSA form, its optimisations, and bytecode.

use crate::Exam;

pub(crate) fn exams() -> Vec<Exam> {
    vec![]
}
