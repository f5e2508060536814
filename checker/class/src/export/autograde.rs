//! Grading one submission inside a service, and writing the result as the service wants it.

use std::path::Path;

use anyhow::{Context, ensure};
use phasebook_kit::{Status, Verdict, files};
use serde_json::{Value, json};

use crate::gradebook::Student;
use crate::grader::{Marked, Record};
use crate::intake::Download;
use crate::outcome::Outcome;
use crate::{Adjustment, Grader, Points};

/// Writes the results after each exercise, so that a time-out loses only the rest. If it cannot
/// grade, the results say so, since Gradescope takes a missing file for a zero.
pub fn gradescope_results(
    grader: impl FnOnce() -> anyhow::Result<Grader>,
    submission: &Path,
    out: &Path,
) -> anyhow::Result<()> {
    let write = |mut results: Value| {
        results["output_format"] = json!("text");
        results["test_output_format"] = json!("text");
        results["stdout_visibility"] = json!("hidden");
        files::write(out, results.to_string())
    };
    let no_mark = |why: &str| format!("THIS IS NOT YOUR MARK: {why}. Please tell your instructor.");
    write(json!({ "score": 0, "output": no_mark("the grader did not start") }))?;
    let grader = grader()?;
    let report = |outcome: &Outcome| {
        let tests = outcome.weighed().zip(1..).map(|((verdict, weight), number)| {
            json!({
                "name": verdict.id,
                "number": format!("{number:02}"),
                "score": Points::new(f64::from(verdict.score) * weight),
                "max_score": Points::new(f64::from(Verdict::POINTS) * weight),
                "status": if verdict.status == Status::Passed { "passed" } else { "failed" },
                "output": verdict.feedback,
                "visibility": "visible",
            })
        });
        let output = match outcome.score {
            _ if outcome.exercises.len() < grader.wanted.len() => {
                no_mark("the grader did not finish")
            }
            None => no_mark("an exercise could not be marked"),
            Some(_) => outcome.notes.join("\n"),
        };
        write(json!({ "output": output, "tests": tests.collect::<Vec<_>>() }))
    };
    report(&grade(&grader, submission, &report)?)
}

/// Writes nothing, and fails, if there is no mark to give. Returns the feedback.
pub fn classroom50_result(grader: &Grader, checkout: &Path, out: &Path) -> anyhow::Result<String> {
    let outcome = grade(grader, checkout, &|_| Ok(()))?;
    let feedback = outcome.feedback(&grader.assignment.name);
    ensure!(outcome.score.is_some(), "{feedback}");
    let whole = |points: u32, weight: f64| (f64::from(points) * weight).round() as u64;
    let tests: Vec<_> = (outcome.weighed())
        .map(|(it, weight)| (it, whole(it.score, weight), whole(Verdict::POINTS, weight)))
        .collect();
    let mut result = json!({
        "schema": "classroom50/result/v1",
        "datetime": jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
        "score": tests.iter().map(|(_, score, _)| score).sum::<u64>(),
        "max-score": tests.iter().map(|(.., max_score)| max_score).sum::<u64>(),
        "tests": tests.iter().map(|(verdict, score, max_score)| json!({
            "test-name": verdict.id,
            "passed": verdict.status == Status::Passed,
            "score": score,
            "max-score": max_score,
        })).collect::<Vec<_>>(),
    });
    for (key, variable) in [
        ("classroom", "CLASSROOM"),
        ("assignment", "ASSIGNMENT"),
        ("assignment_type", "ASSIGNMENT_TYPE"),
        ("owner", "OWNER"),
        ("submission", "SUBMISSION_TAG"),
        ("commit", "COMMIT_URL"),
        ("release", "RELEASE_URL"),
        ("review", "REVIEW_URL"),
    ] {
        result[key] = json!(
            std::env::var(variable).with_context(|| format!("Classroom 50 sets {variable}"))?
        );
    }
    files::write(out, result.to_string())?;
    Ok(feedback)
}

fn grade(
    grader: &Grader,
    folder: &Path,
    progress: &dyn Fn(&Outcome) -> anyhow::Result<()>,
) -> anyhow::Result<Outcome> {
    let download = Download::of_one(folder)?;
    let submission = &download.submissions[0];
    let (student, weights) = (Student::of(submission), grader.assignment.weights());
    let outcome = |record| Outcome::new(&student, record, &weights, None);
    let mut so_far = |marks: &[Marked]| {
        progress(&outcome(Record { exercises: marks.into(), ..Record::default() }))
    };
    let collected = download.collect(submission, &grader.wanted, &Adjustment::default());
    Ok(outcome(grader.grade(&student, collected, &Record::default(), false, &mut so_far)?))
}
