//! Marks and compiler errors, put into words for the student.

use std::fmt::Write;

use phasebook_draw::escape::printable;
use phasebook_exercises::Exercise;
use phasebook_judge::marking::{Failure, Marks};

/// The longest that one part of a failure may be. Answers, and so their echoes, can be huge.
const MAX_DETAIL_BYTES: usize = 6 << 10;

const MAX_PICTURE_BYTES: usize = 128 << 10;

/// How feedback tells the student to run a failing case again.
#[derive(Clone, Copy)]
pub enum Replay {
    /// By its number among the failures that the kit has saved.
    Saved,
    /// With the case on the command line, for a student who has only the feedback.
    Spelt,
}

pub fn of_marks(exercise: &Exercise, marks: &Marks, replay: Replay) -> String {
    let mut text = String::new();
    let mut shown: Vec<(&str, &Failure)> = Vec::new();
    for skill in &marks.skills {
        let (name, points) = (&skill.name, skill.points);
        let Some(failure) = &skill.failure else {
            let _ = writeln!(text, "✓ {name} ({points}/{points})");
            continue;
        };
        let _ = write!(text, "✗ {name} (0/{points}): ");
        let _ = match shown.iter().find(|(_, earlier)| is_repeat(earlier, failure)) {
            Some((earlier, _)) => writeln!(text, "as in “{earlier}”"),
            None => {
                let argument = match replay {
                    Replay::Saved => (shown.len() + 1).to_string(),
                    Replay::Spelt => format!("--case={}", shell_words::quote(&failure.case)),
                };
                let failure = Failure { case: printable(&failure.case), ..failure.clone() };
                writeln!(text, "{failure}  replay: phasebook replay {} {argument}", exercise.id)
            }
        };
        shown.push((name, failure));
    }
    if !marks.passed() {
        let Exercise { id, chapter, .. } = exercise;
        let _ = writeln!(text, "Read {chapter}.html in the book, or try `phasebook hint {id}`.");
    }
    text
}

/// A second case adds nothing to a panic at the same place, or to the same crash.
fn is_repeat(earlier: &Failure, failure: &Failure) -> bool {
    use phasebook_judge::marking::FailureKind::WrongAnswer;
    earlier.mistake == failure.mistake
        && (failure.kind != WrongAnswer || earlier.case == failure.case)
}

pub fn of_build_errors(errors: &str, source: &[u8]) -> String {
    let source = String::from_utf8_lossy(source);
    let is_about_other_files = ["E0432", "E0433", "E0583"].iter().any(|code| errors.contains(code))
        && (source.contains("crate::") || errors.contains("E0583"));
    let advice = "Each exercise is built alone, with only std and phasebook_core. \
                  Copy what it needs from your other files into its own.\n";
    format!("{}\n{}", errors.trim_end(), if is_about_other_files { advice } else { "" })
}

/// Makes the parts of `failure` that come from the solution fit to store and to show.
pub fn tidy(failure: &mut Failure) {
    let mistake = &mut failure.mistake;
    let details = mistake.details.iter_mut().map(|(_, text)| text);
    for text in details.chain([&mut mistake.summary, &mut failure.printed]) {
        let kept = text.floor_char_boundary(MAX_DETAIL_BYTES);
        *text = printable(&text[..kept]) + if kept < text.len() { " […]" } else { "" };
    }
    mistake.picture.take_if(|picture| picture.len() > MAX_PICTURE_BYTES);
}
