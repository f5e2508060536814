//! The x86-64 back end.

use crate::Exam;

pub(crate) fn exams() -> Vec<Exam> {
    vec![]
}
