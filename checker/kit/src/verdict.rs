//! What an exercise earned, as `check` and `grade` report it.

use phasebook_exercises::Exercise;
use phasebook_judge::marking::Marks;
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
pub struct Report {
    pub score: u32,
    pub max_score: u32,
    pub exercises: Vec<Verdict>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub id: String,
    pub status: Status,
    pub score: u32,
    /// 0 for an exercise that was not run, which so counts neither for nor against.
    pub max_score: u32,
    pub feedback: String,
    /// Empty unless the solution ran.
    #[serde(flatten)]
    pub marks: Marks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Passed,
    Failed,
    NotStarted,
    BuildError,
    /// A tool is missing, or the machine failed: neither a pass nor a zero.
    NotRun,
}

impl Report {
    pub fn new(exercises: Vec<Verdict>) -> Report {
        let score = exercises.iter().map(|verdict| verdict.score).sum();
        let max_score = exercises.iter().map(|verdict| verdict.max_score).sum();
        Report { score, max_score, exercises }
    }
}

impl Verdict {
    /// What the skills of any exercise add up to.
    pub const POINTS: u32 = 10;

    pub fn marked(id: &str, marks: Marks, feedback: String) -> Verdict {
        let status = if marks.passed() { Status::Passed } else { Status::Failed };
        let (score, max_score) = (marks.score(), marks.max_score());
        Verdict { id: id.to_owned(), status, score, max_score, feedback, marks }
    }

    pub fn unmarked(id: &str, status: Status, feedback: String) -> Verdict {
        let max_score = if status == Status::NotRun { 0 } else { Verdict::POINTS };
        Verdict {
            id: id.to_owned(),
            status,
            score: 0,
            max_score,
            feedback,
            marks: Marks::default(),
        }
    }

    pub fn not_started(exercise: &Exercise) -> Verdict {
        let feedback = format!("{} is missing, or is still the starter.\n", exercise.path());
        Verdict::unmarked(exercise.id, Status::NotStarted, feedback)
    }

    pub fn not_run(id: &str, cause: impl std::fmt::Display) -> Verdict {
        Verdict::unmarked(id, Status::NotRun, format!("This was not marked: {cause:#}\n"))
    }
}

impl std::fmt::Display for Status {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(f)
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}: {}", self.id, self.status)?;
        if self.status != Status::NotRun {
            write!(f, ", {}/{}", self.score, self.max_score)?;
        }
        Ok(())
    }
}
