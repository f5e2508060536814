//! `bench --mine`: each of a student's phases beside the reference's.
//!
//! Both are built alike, with optimisation, and are asked the same questions through the same kind
//! of pipe. So both times include the cost of that pipe.

use phasebook_draw::table::Table;
use phasebook_judge::marking::Paper;
use phasebook_kit::{Kit, Solution};
use phasebook_protocol::Solver;
use serde::Serialize;

use super::{duration_text, shortest};
use crate::exit::{Outcome, Status, wrong_call, wrong_input};
use crate::io::{Format, Source, note, print, print_json};
use crate::mine::{MineOption, unbuilt_error};

const SEED: u64 = 0;

#[derive(Serialize)]
struct Comparison {
    id: &'static str,
    cases: usize,
    seconds: f64,
    reference_seconds: f64,
}

pub fn compare(mine: &MineOption, sources: &[Source], format: Format) -> Outcome {
    let (kit, solutions) = mine.solutions()?;
    if solutions.is_empty() {
        return Err(wrong_call("you have started no exercise yet"));
    }
    let (mut phases, mut all_right) = (Vec::new(), true);
    for solution in &solutions {
        match measure(&kit, solution, sources) {
            Ok(comparison) => phases.extend(comparison),
            Err(why) => {
                note(format!("error: {why:#}"));
                all_right = false;
            }
        }
    }
    let rows = phases.iter().map(|Comparison { id, cases, seconds, reference_seconds }| {
        let ratio = format!("{:.2}x", seconds / reference_seconds);
        [
            id.to_string(),
            cases.to_string(),
            duration_text(*seconds),
            duration_text(*reference_seconds),
            ratio,
        ]
    });
    match format {
        Format::Json => print_json(&serde_json::json!({ "phases": phases }))?,
        Format::Text => print(
            Table::new(["phase", "cases", "yours", "reference", "yours over reference"])
                .align_right(1..5)
                .with_rows(rows),
        )?,
    }
    Ok(Status::success_if(all_right))
}

/// On `sources`, or without any on the exam's own cases. `None` if no source is a case of it.
fn measure(
    kit: &Kit,
    solution: &Solution,
    sources: &[Source],
) -> anyhow::Result<Option<Comparison>> {
    let id = solution.exercise.id;
    let exam = phasebook_judge::exam(id).expect("every exercise has an exam");
    let paper = Paper::new(exam, SEED, &[]).map_err(|fault| anyhow::anyhow!(fault.0))?;
    let posed: Vec<_> =
        sources.iter().filter_map(|source| (exam.pose)(&source.text).ok()).collect();
    let problems: Vec<_> = if sources.is_empty() {
        paper.problems().map(|(_, problem)| problem).collect()
    } else {
        posed.iter().collect()
    };
    if problems.is_empty() {
        note(format!("note: `{id}` is left out, since its judge takes none of these files"));
        return Ok(None);
    }
    let time = |solution: &Solution| {
        let mut worker =
            kit.solver_optimised(solution).map_err(|unbuilt| unbuilt_error(solution, unbuilt))?;
        // Only a second process can judge LLVM's IR; here it need only be given.
        let is_right = |answer: &str, problem: &phasebook_judge::Problem| {
            id == "llvm" || problem.judge(answer).is_ok()
        };
        if !problems.iter().all(|problem| {
            worker.ask(&problem.question).answer.is_ok_and(|answer| is_right(&answer, problem))
        }) {
            return Err(wrong_input(format!(
                "your `{id}` is not right yet, so it is not timed; see `phasebook check {id}`"
            )));
        }
        Ok(shortest(|| problems.iter().for_each(|problem| _ = worker.ask(&problem.question))))
    };
    let (seconds, reference_seconds) =
        (time(solution)?, time(&Solution::reference(solution.exercise))?);
    Ok(Some(Comparison { id, cases: problems.len(), seconds, reference_seconds }))
}
