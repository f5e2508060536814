use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use phasebook_explain::{self as explain, Document};
use phasebook_problems::{Difficulty, Kind, Mistake, Problem, seed_for};
use serde_json::json;

use super::output::{Output, one_of};
use crate::exit::{Outcome, Status, wrong_call};
use crate::io::{self, Source};

#[derive(clap::Args)]
#[command(mut_arg("steps", |steps| steps.hide(true)), after_help = "Examples:
  phasebook problem first-follow --seed 7
  phasebook problem first-follow --seed 7 --check answer.txt
  phasebook problem slr --difficulty hard --seed 7 --solution --format latex
  phasebook problem dfa --seed 90210 --student student-01,student-02 --format markdown")]
pub struct Arguments {
    #[arg(ignore_case = true, value_parser = one_of::<Kind>(Kind::WORDS))]
    kind: Kind,
    #[arg(long, default_value = "medium", value_parser = one_of::<Difficulty>(Difficulty::WORDS))]
    difficulty: Difficulty,
    /// Which problem; a new one is drawn if this is left out
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Give each of these students a problem of their own, made from the seed and their name
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', requires = "seed")]
    student: Vec<String>,
    /// Show the worked solution
    #[arg(long)]
    solution: bool,
    /// Check the answer typed in FILE
    #[arg(long, value_name = "FILE", requires = "seed", conflicts_with = "solution")]
    check: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let seed = self.seed.unwrap_or_else(|| {
            let seed = RandomState::new().hash_one(()) % 100_000;
            io::note(format!("To check an answer, add `--seed {seed} --check FILE`."));
            seed
        });
        let mut seeds =
            Vec::from_iter(self.student.iter().map(|name| (Some(name), seed_for(seed, name))));
        seeds.extend(self.student.is_empty().then_some((None, seed)));
        let problems = seeds
            .into_iter()
            .map(|(name, seed)| (name, Problem::new(self.kind, self.difficulty, seed)));
        let problems: Vec<_> = problems.collect();
        match (&self.check, &problems[..]) {
            (Some(file), [(student, problem)]) => {
                let verdict = problem.check(&Source::read(file)?.text);
                if verdict.is_err() {
                    // A forgotten option is another problem, which makes a right answer wrong.
                    let difficulty = self.difficulty.word();
                    let whose =
                        student.map_or("no --student".into(), |it| format!("--student {it}"));
                    io::note(format!(
                        "Checked for --difficulty {difficulty}, --seed {seed} and {whose}."
                    ));
                }
                return self.report(verdict);
            }
            (Some(_), _) => {
                return Err(wrong_call(
                    "`--check` takes one student; `phasebook grade` takes a class",
                ));
            }
            (None, _) => {}
        }
        let detail = self.output.detail();
        let page = |problem: &Problem| {
            if self.solution { problem.solution(detail) } else { problem.question(detail) }
        };
        let summary = || {
            let entry = |(student, problem): &(_, Problem)| {
                let text = page(problem).render(explain::Format::Text);
                json!({"student": student, "text": text, "answer": self.solution.then(|| problem.answer())})
            };
            let (kind, difficulty) = (self.kind.word(), self.difficulty.word());
            json!({"kind": kind, "difficulty": difficulty, "seed": seed, "problems": Vec::from_iter(problems.iter().map(entry))})
        };
        self.output.print(summary, || {
            let mut document = Document::default();
            for (student, problem) in &problems {
                student.iter().for_each(|name| document.heading(name));
                document.blocks.extend(page(problem).blocks);
            }
            Ok(document)
        })?;
        Ok(Status::Success)
    }

    fn report(&self, verdict: Result<(), Mistake>) -> Outcome {
        let mut document = Document::default();
        match &verdict {
            Ok(()) => document.text("Right."),
            Err(Mistake { summary, details, .. }) => {
                document.text(format!("Not yet: {summary}."));
                let detail = |(label, text): &(_, String)| {
                    format!("{label}:\n    {}\n", text.replace('\n', "\n    "))
                };
                document.code(String::from_iter(details.iter().map(detail)));
            }
        }
        let feedback = document.render(explain::Format::Text);
        let summary = || json!({"correct": verdict.is_ok(), "feedback": feedback.trim_end()});
        self.output.print(summary, || Ok(document))?;
        Ok(Status::success_if(verdict.is_ok()))
    }
}
