//! Putting an exam to a solver: drawing cases, confirming and shrinking failures, adding up marks.

mod paper;
mod sitting;

use phasebook_pipeline::Phases;
use serde::{Deserialize, Serialize};

use crate::Mistake;
pub use paper::{ExtraCase, Paper};
pub use sitting::try_case;

/// Marks the phase that `phases` has for the exercise `id`, in this process.
pub fn mark_phases(id: &str, phases: &Phases, seed: u64) -> Result<Marks, CheckerFault> {
    let exam = crate::exam(id).ok_or_else(|| CheckerFault(format!("`{id}` has no exam")))?;
    Paper::new(exam, seed, &[])?.mark(&mut |question: &str| phases.answer(id, question))
}

/// What one solution earned on one paper.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marks {
    pub skills: Vec<SkillMark>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SkillMark {
    pub name: String,
    /// What the skill is worth. It earns all of this or nothing.
    pub points: u32,
    pub failure: Option<Failure>,
}

/// A case that a solution gets wrong even when it is the first that it is asked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub case: String,
    pub kind: FailureKind,
    pub mistake: Mistake,
    /// What the solution printed while it worked on the case.
    pub printed: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FailureKind {
    WrongAnswer,
    Panic,
    Crash,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
}

/// The checker or the machine failed, so there is no mark: not even a zero.
#[derive(Clone, Debug, PartialEq)]
pub struct CheckerFault(pub String);

impl Marks {
    pub fn score(&self) -> u32 {
        self.skills.iter().filter(|skill| skill.failure.is_none()).map(|skill| skill.points).sum()
    }

    pub fn max_score(&self) -> u32 {
        self.skills.iter().map(|skill| skill.points).sum()
    }

    pub fn passed(&self) -> bool {
        self.failures().next().is_none()
    }

    /// Each failed skill's name, with its failure.
    pub fn failures(&self) -> impl Iterator<Item = (&str, &Failure)> {
        self.skills.iter().filter_map(|skill| Some((skill.name.as_str(), skill.failure.as_ref()?)))
    }
}

impl std::fmt::Display for Marks {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        writeln!(f, "{}/{}", self.score(), self.max_score())?;
        self.failures().try_for_each(|(skill, failure)| write!(f, "{skill}: {failure}"))
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        writeln!(f, "{}", self.mistake.summary)?;
        let details = self.mistake.details.iter().map(|(label, text)| (label.as_str(), text));
        let printed = Some(("printed", &self.printed)).filter(|(_, text)| !text.is_empty());
        for (label, text) in [("input", &self.case)].into_iter().chain(details).chain(printed) {
            match text.trim_end_matches('\n') {
                text if text.contains('\n') => {
                    writeln!(f, "  {label}:")?;
                    text.lines().try_for_each(|line| writeln!(f, "    {line}"))?;
                }
                line => writeln!(f, "  {label}: {line}")?,
            }
        }
        Ok(())
    }
}

impl std::fmt::Display for CheckerFault {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for CheckerFault {}
