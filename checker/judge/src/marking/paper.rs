//! An exam with its cases drawn and posed.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::CheckerFault;
use crate::{Exam, Problem, Skill};

/// How often a generated case is drawn, on average, before its generator counts as broken.
const MAX_DRAWS_PER_CASE: usize = 100;

/// The problems that one seed gives. A paper is prepared once and serves a whole class.
pub struct Paper {
    pub exam: Exam,
    /// For each of the exam's skills, its cases with their problems.
    pub(super) sections: Vec<Vec<(String, Problem)>>,
}

/// An instructor's own case. Its answer comes from the reference.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExtraCase {
    /// The skill that the case joins.
    pub skill: String,
    pub text: String,
}

impl Paper {
    pub fn new(exam: Exam, seed: u64, extra: &[ExtraCase]) -> Result<Paper, CheckerFault> {
        let is_known = |name: &str| exam.skills.iter().any(|skill| skill.name == name);
        if let Some(stray) = extra.iter().find(|case| !is_known(&case.skill)) {
            return Err(CheckerFault(format!("`{}` has no skill `{}`", exam.id, stray.skill)));
        }
        let sections = exam.skills.iter().map(|skill| {
            section(&exam, skill, seed, extra)
                .map_err(|why| CheckerFault(format!("`{}`, {}: {why}", exam.id, skill.name)))
        });
        Ok(Paper { exam, sections: sections.collect::<Result<_, _>>()? })
    }

    /// Every case with its problem, skill by skill.
    pub fn problems(&self) -> impl Iterator<Item = &(String, Problem)> {
        self.sections.iter().flatten()
    }
}

fn section(
    exam: &Exam,
    skill: &Skill,
    seed: u64,
    extra: &[ExtraCase],
) -> Result<Vec<(String, Problem)>, String> {
    let extra = extra.iter().filter(|case| case.skill == skill.name).map(|case| case.text.as_str());
    let mut problems = Vec::new();
    for case in skill.curated.iter().copied().chain(extra) {
        let problem = (exam.pose)(case).map_err(|why| format!("{why}, in the case\n{case}"))?;
        problems.push((case.to_owned(), problem));
    }

    let mut seen: BTreeSet<String> = problems.iter().map(|(case, _)| case.clone()).collect();
    let mut rng = Rng::with_seed(mix(seed, exam.id, skill.name));
    let mut missing = skill.generated;
    for _ in 0..skill.generated * MAX_DRAWS_PER_CASE {
        let case = (skill.generate)(&mut rng);
        if !seen.contains(&case) {
            let Ok(problem) = (exam.pose)(&case) else { continue };
            seen.insert(case.clone());
            problems.push((case, problem));
        }
        missing -= 1;
        if missing == 0 {
            break;
        }
    }
    if missing > 0 {
        return Err("nearly all of the generated cases are refused".into());
    }
    Ok(problems)
}

/// Gives each skill a stream of its own (by FNV-1a), so that editing one leaves the others' cases.
fn mix(seed: u64, exercise: &str, skill: &str) -> u64 {
    let bytes = seed.to_le_bytes().into_iter().chain(exercise.bytes()).chain(skill.bytes());
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}
