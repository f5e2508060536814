//! Cases and judges for every exercise.
//!
//! Two promises hold: every right answer gets full marks, and a wrong one does not. So a judge
//! compares meanings, never text, and treats an answer as untrusted until it has verified it.
//!
//! A case is always source text (a pattern, a grammar, a program), so that showing, shrinking,
//! replaying and adding cases work alike for every exercise.

pub mod front;
pub mod machine;
pub mod marking;
pub mod middle;
pub mod programs;
pub mod theory;

use fastrand::Rng;
use phasebook_protocol::{Task, decode, encode};

/// Every exercise's exam.
pub fn exams() -> Vec<Exam> {
    [theory::exams(), front::exams(), middle::exams(), machine::exams()].concat()
}

pub fn exam(id: &str) -> Option<Exam> {
    exams().into_iter().find(|exam| exam.id == id)
}

/// How one exercise is judged.
#[derive(Clone, Copy)]
pub struct Exam {
    pub id: &'static str,
    pub skills: &'static [Skill],
    /// Makes a case into a problem, or says why it is no case of this exercise.
    pub pose: fn(case: &str) -> Result<Problem, String>,
    /// Cases a little smaller than the given one, the boldest first. They need not all be valid.
    pub shrink: fn(case: &str) -> Vec<String>,
}

/// A named group of cases, which earns its points only if all of them pass.
///
/// Each skill has cases that a constant, the identity, accept-all and reject-all get wrong.
pub struct Skill {
    pub name: &'static str,
    pub points: u32,
    /// Simplest first.
    pub curated: &'static [&'static str],
    /// How many cases to generate from the seed. Those that `pose` refuses are drawn again.
    pub generated: usize,
    pub generate: fn(&mut Rng) -> String,
}

/// A question, with the means to judge answers to it. One problem serves a whole class.
pub struct Problem {
    pub question: String,
    judge: Box<Judge>,
}

type Judge = dyn Fn(&str) -> Result<(), Mistake> + Send + Sync;

/// What is wrong with an answer, in words for the student.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Mistake {
    /// One sentence: what is wrong, and why.
    pub summary: String,
    /// Labelled blocks of text, such as `expected` and `found`.
    pub details: Vec<(String, String)>,
    /// An SVG drawing, where one helps.
    pub picture: Option<String>,
}

impl Problem {
    pub fn new<T: Task>(
        question: &T::Question,
        judge: impl Fn(T::Answer) -> Result<(), Mistake> + Send + Sync + 'static,
    ) -> Problem {
        let judge = move |line: &str| {
            judge(
                decode(line)
                    .map_err(|why| Mistake::new(format!("the answer is unreadable: {why}")))?,
            )
        };
        Problem { question: encode(question), judge: Box::new(judge) }
    }

    pub fn judge(&self, answer: &str) -> Result<(), Mistake> {
        (self.judge)(answer)
    }
}

impl Mistake {
    pub fn new(summary: impl Into<String>) -> Mistake {
        Mistake { summary: summary.into(), ..Mistake::default() }
    }

    pub fn with(mut self, label: &str, text: impl ToString) -> Mistake {
        self.details.push((label.to_owned(), text.to_string()));
        self
    }
}

impl From<phasebook_core::text::Malformed> for Mistake {
    fn from(broken: phasebook_core::text::Malformed) -> Mistake {
        Mistake::new(format!("the answer is malformed: {broken}"))
    }
}
