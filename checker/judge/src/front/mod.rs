//! From source text to A-normal form.

use crate::Exam;

pub(crate) fn exams() -> Vec<Exam> {
    vec![]
}
