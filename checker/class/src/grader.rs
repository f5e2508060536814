//! Marking one student's files, and not marking again what has not changed.

use std::path::Path;

use anyhow::{Context, ensure};
use phasebook_kit::{Examiner, Replay, Solution, Status, VERSION, Verdict, Workshop, files};
use phasebook_sandbox::Confinement;
use serde::{Deserialize, Serialize};

use crate::Assignment;
use crate::gradebook::Student;
use crate::intake::{Collected, Fate, Found, Wanted};
use crate::problem::SetProblem;

pub struct Grader {
    pub(crate) assignment: Assignment,
    pub(crate) examiner: Examiner,
    pub(crate) wanted: Vec<Wanted>,
    provenance: Provenance,
}

/// All that is kept of one student's submission.
#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    pub exercises: Vec<Marked>,
    pub files: Vec<Fate>,
    pub notes: Vec<String>,
}

/// A verdict, with what it takes to defend it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Marked {
    #[serde(flatten)]
    pub verdict: Verdict,
    /// Of the file that was graded, with plain line ends and no byte-order mark.
    pub sha256: Option<String>,
    /// A hash of the file, the seed, the rules and the extra cases. `None` if no code was run.
    pub task: Option<String>,
    #[serde(flatten)]
    pub provenance: Provenance,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    pub version: String,
    /// Tells builds of one version apart.
    pub build: String,
    pub rustc: String,
    /// In decimal, since JavaScript and spreadsheets round a number this large.
    pub seed: String,
    pub confinement: String,
}

impl Grader {
    /// Checks that the confinement hides `secrets`, and that a starter builds and runs under it.
    pub fn new(
        assignment: Assignment,
        unconfined: bool,
        secrets: &[&Path],
        announce: fn(&str),
    ) -> anyhow::Result<Grader> {
        let confinement = if unconfined { Confinement::LimitsOnly } else { Confinement::best() };
        if !unconfined {
            let advice = "students' code cannot be confined here. Use Linux 5.13 or later, or pass \
                          --unconfined on a machine that holds nothing of value";
            ensure!(confinement != Confinement::LimitsOnly, advice);
            let leak =
                "the confinement does not hold here. Move what it can read, or make that private";
            confinement.probe(secrets).context(leak)?;
        }
        let mut workshop = Workshop::new(assignment.rules.clone(), confinement);
        workshop.announce = announce;
        workshop.try_starter("first-follow").context("nothing can be graded on this machine")?;

        let provenance = Provenance {
            version: VERSION.into(),
            build: files::hash_file(&std::env::current_exe()?)?[..16].into(),
            rustc: workshop.toolchain()?.version.lines().take(1).collect(),
            seed: assignment.seed.to_string(),
            confinement: confinement.to_string(),
        };
        let mut examiner = Examiner::new(workshop, assignment.seed, Replay::Spelt);
        examiner.extra = assignment.extra.clone();
        Ok(Grader { wanted: assignment.wanted(), assignment, examiner, provenance })
    }

    /// A mark in `earlier` stands if nothing has changed, unless `is_forced`. `progress` is given
    /// the marks so far, after each one.
    pub(crate) fn grade(
        &self,
        student: &Student,
        collected: Collected,
        earlier: &Record,
        is_forced: bool,
        progress: &mut dyn FnMut(&[Marked]) -> anyhow::Result<()>,
    ) -> anyhow::Result<Record> {
        let Collected { found, fates, notes } = collected;
        let Assignment { exercises, problems, .. } = &self.assignment;
        let mut marks = Vec::new();
        for (index, (Wanted { id, .. }, found)) in self.wanted.iter().zip(found).enumerate() {
            marks.push(match (found, exercises.get(index)) {
                (Found::Unclear(why), _) => self.marked(Verdict::not_run(id, why), None),
                (Found::Nothing, Some((exercise, _))) => {
                    self.marked(Verdict::not_started(exercise), None)
                }
                (Found::One { extension, bytes }, Some(&(exercise, _))) => {
                    let solution =
                        Solution::new(exercise, &extension, bytes, &self.assignment.rules);
                    let earlier = earlier.exercises.iter().find(|marked| marked.verdict.id == *id);
                    self.mark(&solution, earlier, is_forced)
                }
                (Found::Nothing, None) => {
                    let feedback = format!("{}.txt is missing.\n", id.replace('-', "_"));
                    self.marked(Verdict::unmarked(id, Status::NotStarted, feedback), None)
                }
                (Found::One { bytes, .. }, None) => {
                    let verdict = problems[index - exercises.len()].mark(student, &bytes);
                    self.marked(verdict, Some(files::hash(files::text(&bytes))))
                }
            });
            progress(&marks)?;
        }
        Ok(Record { exercises: marks, files: fates, notes })
    }

    fn mark(&self, solution: &Solution, earlier: Option<&Marked>, is_forced: bool) -> Marked {
        let Assignment { seed, rules, extra, .. } = &self.assignment;
        let sha256 = solution.hash();
        let task = (&sha256, &solution.extension, seed, rules, extra.get(solution.exercise.id));
        let task = Some(files::hash(serde_json::json!(task).to_string()));
        let earlier = earlier.filter(|it| it.task == task && it.verdict.status != Status::NotRun);
        let is_current = |it: &&Marked| !is_forced && it.provenance == self.provenance;
        if let Some(earlier) = earlier.filter(is_current) {
            return earlier.clone();
        }
        let verdict = self.examiner.examine(solution);
        match earlier {
            // A failed run does not replace a good mark.
            Some(earlier) if verdict.status == Status::NotRun => earlier.clone(),
            _ => Marked { task, ..self.marked(verdict, Some(sha256)) },
        }
    }

    fn marked(&self, verdict: Verdict, sha256: Option<String>) -> Marked {
        Marked { verdict, sha256, task: None, provenance: self.provenance.clone() }
    }
}

impl Assignment {
    /// The exercises' files, and then the problems'.
    pub(crate) fn wanted(&self) -> Vec<Wanted> {
        let exercises = self.exercises.iter().map(|(it, _)| Wanted::exercise(it, &self.rules));
        exercises.chain(self.problems.iter().map(SetProblem::wanted)).collect()
    }
}
