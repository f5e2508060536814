//! Our part of a Moodle feedback comment: the marks in one line, with nothing that a student wrote.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::Points;
use crate::outcome::Outcome;

/// Whatever [`summary`] can write.
static SUMMARY: LazyLock<Regex> = LazyLock::new(|| {
    let part = r"([a-z0-9-]+ \d+/\d+|late: [\d.]+% off|adjusted by hand)";
    let pattern = format!(r"^Phasebook: (not marked yet|[-\d.]+/[\d.]+)\. {part}(; {part})*");
    Regex::new(&pattern).expect("it is valid")
});

pub fn summary(outcome: &Outcome) -> String {
    let marks = outcome.verdicts().map(|it| format!("{} {}/{}", it.id, it.score, it.max_score));
    let late = outcome.late.map(|it| format!("late: {}% off", Points::new(it.penalty_percent)));
    let adjusted = outcome.adjustment.as_ref().map(|_| "adjusted by hand".into());
    let parts = Vec::from_iter(marks.chain(late).chain(adjusted));
    format!("Phasebook: {}. {}", outcome.total(), parts.join("; "))
}

/// The comment with `summary` in the place of an earlier one, or `None` if it is all the instructor's.
/// What they added stays as it is, in whatever encoding.
pub fn renewed(comment: &[u8], summary: &str) -> Option<Vec<u8>> {
    let added = match comment.trim_ascii_start() {
        [] => &[],
        comment => &comment[SUMMARY.find(&String::from_utf8_lossy(comment))?.end()..],
    };
    Some([summary.as_bytes(), added].concat())
}
