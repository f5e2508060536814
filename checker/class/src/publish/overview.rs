//! The class at a glance.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use phasebook_judge::marking::FailureKind;
use phasebook_kit::Status;

use crate::outcome::Outcome;

#[derive(Default)]
pub struct Overview {
    /// Of the maximum, for each student who has a mark.
    shares: Vec<f64>,
    /// By exercise and skill: how many failed it, and how many solutions ran.
    skills: BTreeMap<(String, String), (usize, usize)>,
    /// By exercise and by what the mistakes have in common.
    mistakes: BTreeMap<(String, String), CommonMistake>,
}

pub struct CommonMistake {
    pub exercise: String,
    pub summary: String,
    /// The smallest input that shows it.
    pub case: Option<String>,
    pub students: usize,
}

pub struct HardSkill<'a> {
    pub exercise: &'a str,
    pub skill: &'a str,
    pub failed: usize,
    pub tried: usize,
}

impl Overview {
    pub fn count(&mut self, outcome: &Outcome) {
        self.shares.extend(outcome.share());
        for verdict in outcome.verdicts() {
            for skill in &verdict.marks.skills {
                let (failed, tried) =
                    self.skills.entry((verdict.id.clone(), skill.name.clone())).or_default();
                *failed += usize::from(skill.failure.is_some());
                *tried += 1;
            }
            // Shrinking leads one bug to one small case, whoever wrote it.
            let mut mistakes: Vec<_> = (verdict.marks.failures())
                .map(|(_, it)| {
                    (
                        &*it.mistake.summary,
                        (it.kind == FailureKind::WrongAnswer).then_some(&it.case),
                    )
                })
                .collect();
            if verdict.status == Status::BuildError {
                mistakes.extend(verdict.feedback.lines().next().map(|first| (first, None)));
            }
            let mut seen = BTreeSet::new();
            for (summary, case) in mistakes {
                let likeness = case.map_or(summary, String::as_str).to_owned();
                if seen.insert(likeness.clone()) {
                    let (exercise, summary, case) =
                        (verdict.id.clone(), summary.into(), case.cloned());
                    let key = (exercise.clone(), likeness);
                    let first = CommonMistake { exercise, summary, case, students: 0 };
                    self.mistakes.entry(key).or_insert(first).students += 1;
                }
            }
        }
    }

    /// How many marks are in each tenth of the range. Full marks are in the last.
    pub fn distribution(&self) -> [usize; 10] {
        let mut tenths = [0; 10];
        // The nudge keeps 0.7, which is a little less in binary, in its own tenth.
        self.shares.iter().for_each(|share| tenths[((share * 10.0 + 1e-9) as usize).min(9)] += 1);
        tenths
    }

    pub fn mean(&self) -> Option<f64> {
        (!self.shares.is_empty())
            .then(|| self.shares.iter().sum::<f64>() / self.shares.len() as f64)
    }

    pub fn median(&self) -> Option<f64> {
        let mut shares = self.shares.clone();
        shares.sort_by(f64::total_cmp);
        Some((shares.get(shares.len() / 2)? + shares[(shares.len() - 1) / 2]) / 2.0)
    }

    /// The skills that anyone failed, the most often failed first.
    pub fn hardest_skills(&self) -> Vec<HardSkill<'_>> {
        let mut skills: Vec<_> = (self.skills.iter())
            .map(|((exercise, skill), &(failed, tried))| HardSkill {
                exercise,
                skill,
                failed,
                tried,
            })
            .filter(|skill| skill.failed > 0)
            .collect();
        skills.sort_by(|a, b| (b.failed * a.tried).cmp(&(a.failed * b.tried)));
        skills
    }

    pub fn commonest_mistakes(&self) -> Vec<&CommonMistake> {
        let mut mistakes: Vec<_> = self.mistakes.values().collect();
        mistakes.sort_by_key(|mistake| Reverse(mistake.students));
        mistakes
    }
}
