//! Pen-and-paper problems as part of an assignment: a different one for each student.

use phasebook_draw::escape::printable;
use phasebook_explain::{Detail, Format};
use phasebook_kit::{Status, Verdict, files};
use phasebook_problems::{Difficulty, Kind, Problem, seed_for};
use serde::Deserialize;

use crate::gradebook::Student;
use crate::intake::Wanted;

/// In the course file. The keys are the options of `phasebook problem`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProblemTable {
    seed: u64,
    difficulty: Option<String>,
    weight: Option<f64>,
}

#[derive(Clone)]
pub struct SetProblem {
    pub kind: Kind,
    pub difficulty: Difficulty,
    pub seed: u64,
    pub weight: f64,
}

impl SetProblem {
    pub fn new(kind: &str, table: &ProblemTable) -> Result<SetProblem, String> {
        let difficulty = table.difficulty.as_deref().map_or(Ok(Difficulty::Medium), str::parse);
        Ok(SetProblem {
            kind: kind.parse().map_err(|why| format!("the problem `{kind}`: {why}"))?,
            difficulty: difficulty.map_err(|why| format!("the difficulty of `{kind}`: {why}"))?,
            seed: table.seed,
            weight: table.weight.unwrap_or(1.0),
        })
    }

    pub fn id(&self) -> String {
        format!("problem-{}", self.kind.word())
    }

    pub fn wanted(&self) -> Wanted {
        Wanted {
            id: self.id(),
            extensions: ["txt", "md", "csv"].map(String::from).into(),
            starter: "",
        }
    }

    /// All that decides which problem a student has, but for their name.
    pub fn settings(&self) -> (&str, &str, u64) {
        (self.kind.word(), self.difficulty.word(), self.seed)
    }

    /// The instructor may have known the student by name or by number, so either's problem will do.
    pub fn mark(&self, student: &Student, answer: &[u8]) -> Verdict {
        let (answer, mut feedback) = (files::text(answer), String::new());
        if student.lms_id.is_some() {
            feedback += "You were given one of the problems below, by number or by name.\n";
        }
        for name in student.lms_id.iter().chain([&student.name]).chain(&student.former_names) {
            let problem = Problem::new(self.kind, self.difficulty, seed_for(self.seed, name));
            let Err(mistake) = problem.check(&answer) else {
                let passed = Verdict::unmarked(&self.id(), Status::Passed, "✓ right\n".into());
                return Verdict { score: Verdict::POINTS, ..passed };
            };
            feedback += &format!("✗ {}\n", mistake.summary);
            feedback
                .extend(mistake.details.iter().map(|(label, text)| format!("  {label}: {text}\n")));
            let question = problem.question(Detail::default()).render(Format::Text);
            feedback += &format!("That is as an answer to the problem for “{name}”:\n{question}\n");
        }
        Verdict::unmarked(&self.id(), Status::Failed, printable(&feedback))
    }
}
