//! `phasebook audit`, with which `./x audit` tries many solutions of one exercise on many seeds.
//! Each solution is built once, and each paper is prepared once.

use std::path::PathBuf;

use phasebook_exercises::Exercise;
use phasebook_judge::marking::{Failure, Paper};
use phasebook_kit::{Rules, Solution, Unbuilt, Workshop, exam, files, in_parallel};
use phasebook_protocol::Solver;
use serde::{Deserialize, Serialize};

use crate::exit::{Outcome, Status, wrong_call};
use crate::io::{note, print_json};

/// Reads a JSON array of trials from standard input, and prints an array of findings.
#[derive(clap::Args)]
pub struct Audit {
    id: String,
    #[arg(long)]
    seeds: u64,
}

#[derive(Deserialize)]
struct Trial {
    file: PathBuf,
    expect: Expectation,
}

/// What a solution should earn, on every seed.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Expectation {
    Full,
    Less,
    Zero,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
enum Finding {
    AsExpected,
    Unbuilt(String),
    Surprise(String),
}

impl Audit {
    pub fn run(self) -> Outcome {
        let exercise = phasebook_exercises::find(&self.id).map_err(wrong_call)?;
        let trials: Vec<Trial> = serde_json::from_reader(std::io::stdin().lock())?;
        let (exam, seeds) = (exam(exercise)?, Vec::from_iter(0..self.seeds));
        let papers = in_parallel(0, &seeds, |&seed| Paper::new(exam, seed, &[]))?;
        let papers = papers.into_iter().collect::<Result<Vec<_>, _>>()?;
        let mut workshop = Workshop::for_learner(Rules::default());
        workshop.announce = |news| note(news);
        let findings = in_parallel(0, &trials, |trial| trial.run(exercise, &papers, &workshop))?;
        print_json(&findings.into_iter().collect::<Result<Vec<_>, _>>()?)?;
        Ok(Status::Success)
    }
}

impl Trial {
    fn run(
        &self,
        exercise: &'static Exercise,
        papers: &[Paper],
        workshop: &Workshop,
    ) -> anyhow::Result<Finding> {
        let solution = Solution { bytes: files::read(&self.file)?, ..Solution::starter(exercise) };
        let program = match workshop.build(&solution) {
            Ok(program) => program,
            Err(Unbuilt::Rejected(errors)) => return Ok(Finding::Unbuilt(errors)),
            Err(Unbuilt::Unavailable(cause)) => return Err(cause),
        };
        let mut known = None;
        for (seed, paper) in papers.iter().enumerate() {
            let mut solver = workshop.sitters(exercise, &program, 1)?.remove(0);
            if let Some(surprise) = self.expect.surprise(paper, &mut *solver, &mut known)? {
                return Ok(Finding::Surprise(format!("seed {seed}: {surprise}")));
            }
        }
        Ok(Finding::AsExpected)
    }
}

impl Expectation {
    /// `known` is a failure from an earlier paper. If this paper has its case, that settles it.
    fn surprise(
        self,
        paper: &Paper,
        solver: &mut dyn Solver,
        known: &mut Option<Failure>,
    ) -> anyhow::Result<Option<String>> {
        Ok(match self {
            Expectation::Full => {
                Some(paper.mark(solver)?).filter(|it| !it.passed()).map(|it| it.to_string())
            }
            Expectation::Less => {
                let is_here = |it: &Failure| paper.problems().any(|(case, _)| *case == it.case);
                if !known.as_ref().is_some_and(is_here) {
                    *known = paper.find_failure(solver)?;
                }
                known.is_none().then(|| "it gets full marks".into())
            }
            Expectation::Zero => {
                let skills = paper.mark_without_shrinking(solver)?.skills;
                let earned = skills.into_iter().find(|skill| skill.failure.is_none());
                earned.map(|skill| format!("it earns the points for “{}”", skill.name))
            }
        })
    }
}
