//! From source text to A-normal form, and LLVM.

mod anf;
mod interp;
mod lexer;
pub mod llvm;
mod mutate;
mod names;
mod parser;
mod rejection;
pub(crate) mod running;
mod types;

use crate::Exam;

pub(crate) fn exams() -> Vec<Exam> {
    vec![
        lexer::EXAM,
        parser::EXAM,
        parser::PEG_EXAM,
        names::EXAM,
        types::EXAM,
        interp::EXAM,
        anf::EXAM,
        llvm::EXAM,
    ]
}
