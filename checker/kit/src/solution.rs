//! A student's answer to one exercise.

use phasebook_exercises::Exercise;

use crate::{Rules, files};

#[derive(Clone)]
pub struct Solution {
    pub exercise: &'static Exercise,
    /// The starter's, or that of another language.
    pub extension: String,
    pub bytes: Vec<u8>,
}

impl Solution {
    pub const MAX_BYTES: u64 = 4 << 20;

    /// The extensions that a solution of `exercise` may have.
    pub fn extensions<'a>(exercise: &Exercise, rules: &'a Rules) -> Vec<&'a str> {
        // A PEG is the very thing asked for, and cannot be another language's program.
        let others = rules.languages.keys().filter(|_| exercise.extension == "rs");
        [exercise.extension].into_iter().chain(others.map(String::as_str)).collect()
    }

    pub fn new(
        exercise: &'static Exercise,
        extension: &str,
        bytes: Vec<u8>,
        rules: &Rules,
    ) -> Solution {
        let text = files::text(&bytes);
        let is_program = rules.languages.get(extension).is_some_and(|it| it.command.is_empty());
        let is_too_long = bytes.len() as u64 > Solution::MAX_BYTES;
        let bytes = if is_program || is_too_long { bytes } else { text.into_bytes() };
        Solution { exercise, extension: extension.to_owned(), bytes }
    }

    /// Whether a file is blank, or is still the starter.
    pub fn is_untouched(text: &str, starter: &str) -> bool {
        text.trim().is_empty() || text.split_whitespace().eq(starter.split_whitespace())
    }

    pub fn starter(exercise: &'static Exercise) -> Solution {
        Solution { exercise, extension: exercise.extension.into(), bytes: exercise.starter.into() }
    }

    pub fn reference(exercise: &'static Exercise) -> Solution {
        let chapters = [
            phasebook_anf::SOLUTIONS,
            phasebook_automata::SOLUTIONS,
            phasebook_grammar::SOLUTIONS,
            phasebook_interp::SOLUTIONS,
            phasebook_llvm::SOLUTIONS,
            phasebook_lr::SOLUTIONS,
            phasebook_opt::SOLUTIONS,
            phasebook_scanner::SOLUTIONS,
            phasebook_sema::SOLUTIONS,
            phasebook_syntax::SOLUTIONS,
            phasebook_vm::SOLUTIONS,
            phasebook_x86::SOLUTIONS,
        ];
        let found = chapters.into_iter().flatten().find(|(id, _)| *id == exercise.id);
        let (_, source) = found.expect("every exercise has a reference");
        Solution { bytes: source.as_bytes().into(), ..Solution::starter(exercise) }
    }

    /// Where it is in a kit.
    pub fn path(&self) -> String {
        format!("src/{}.{}", self.exercise.module(), self.extension)
    }

    pub fn hash(&self) -> String {
        files::hash(&self.bytes)
    }
}
