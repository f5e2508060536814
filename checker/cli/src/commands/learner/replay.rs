//! `phasebook replay`

use std::path::PathBuf;
use std::process::Command;

use anyhow::Context;
use phasebook_draw::escape::printable;
use phasebook_exercises::Exercise;
use phasebook_judge::marking::try_case;
use phasebook_kit::{Kit, Profile, Program, Unbuilt, exam, files};
use phasebook_pipeline::Phases;
use phasebook_protocol::worker::QUESTIONS_VARIABLE;

use super::{current_kit, exercise_in, workshop};
use crate::exit::{Outcome, Status, wrong_call, wrong_input};
use crate::io::{Source, note, print};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  phasebook replay first-follow 2\n  \
                        phasebook replay first-follow --case 'S -> S a | b' --debug")]
pub struct Replay {
    id: String,
    /// Which of the last check's failures
    #[arg(default_value_t = 1, group = "source")]
    number: usize,
    /// The case itself: a pattern, a grammar or a program, in the form that feedback shows
    ///
    /// Where an exercise has further arguments, a first line sets them, such as `// k = 2`.
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, group = "source")]
    case: Option<String>,
    /// A file that holds the case
    #[arg(long, group = "source")]
    file: Option<PathBuf>,
    /// Run it under a debugger: rust-gdb, or another such as rust-lldb
    #[arg(long, value_name = "DEBUGGER", num_args = 0..=1, default_missing_value = "rust-gdb")]
    debug: Option<String>,
    /// Only print the question and a right answer, as the protocol has them
    #[arg(long, conflicts_with = "debug")]
    json: bool,
}

impl Replay {
    pub fn run(self) -> Outcome {
        let kit = current_kit()?;
        let exercise = exercise_in(&kit, &self.id)?;
        let (id, case) = (exercise.id, self.case(&kit, exercise)?);
        let problem = (exam(exercise)?.pose)(&case)
            .map_err(|why| wrong_input(format!("this is no case of `{id}`: {why}")))?;
        if self.json {
            print(format!("{}\n", problem.question))?;
            if let Ok(answer) = Phases::reference().answer(id, &problem.question) {
                print(format!("{{\"answer\":{answer}}}\n"))?;
            }
            return Ok(Status::Success);
        }

        let solution = kit.solution(exercise)?;
        let solution = solution.ok_or_else(|| wrong_input(format!("`{id}` is not started")))?;
        if self.debug.is_some() && solution.extension != "rs" {
            return Err(wrong_call(format!("--debug is for Rust, not for {}", solution.path())));
        }
        let mut workshop = workshop(&kit);
        if self.debug.is_some() {
            workshop.profile = Profile::Debug(kit.root.clone());
        }
        let program = workshop.build(&solution).map_err(|unbuilt| match unbuilt {
            Unbuilt::Rejected(_) => wrong_input(unbuilt),
            Unbuilt::Unavailable(cause) => cause,
        })?;
        if let Some(debugger) = &self.debug {
            note(format!(
                "The case:\n{case}\nSet a breakpoint in {}, then `run`.",
                solution.path()
            ));
            return debug(debugger, &program, &problem.question);
        }

        let mut sitter = workshop.sitters(exercise, &program, 1)?.remove(0);
        let mut printed = String::new();
        let mut listening = |question: &str| {
            let reply = sitter.ask(question);
            printed = reply.printed;
            reply.answer
        };
        let failure = try_case(&mut listening, &case, &problem)?;
        let verdict =
            failure.as_ref().map_or("✓ the answer is right\n".into(), |it| format!("✗ {it}"));
        let separator = if printed.is_empty() || printed.ends_with('\n') { "" } else { "\n" };
        print(printable(&format!("{printed}{separator}{verdict}")))?;
        Ok(Status::success_if(failure.is_none()))
    }

    fn case(&self, kit: &Kit, exercise: &Exercise) -> anyhow::Result<String> {
        if let Some(case) = &self.case {
            return Ok(case.clone());
        }
        if let Some(file) = &self.file {
            return Ok(Source::read(file)?
                .text
                .replace("\r\n", "\n")
                .trim_end_matches('\n')
                .into());
        }
        let (id, number) = (exercise.id, self.number);
        let failures = kit.progress().checked.remove(id).map(|it| it.failures).unwrap_or_default();
        failures.into_iter().nth(number.wrapping_sub(1)).ok_or_else(|| {
            wrong_call(format!("the last `phasebook check {id}` left no failure {number}"))
        })
    }
}

fn debug(debugger: &str, program: &Program, question: &str) -> Outcome {
    let questions = program.job.folder.join("question.json");
    files::write(&questions, question)?;
    let mut command = Command::new(debugger);
    if debugger.ends_with("gdb") {
        command.args(["-quiet", "-ex", "break rust_panic"]);
    }
    let status = command.arg(&program.job.program).env(QUESTIONS_VARIABLE, questions).status();
    status.with_context(|| format!("cannot start {debugger}"))?;
    Ok(Status::Success)
}
