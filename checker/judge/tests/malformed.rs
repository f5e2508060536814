//! No judge panics on an answer that is a right one, spoilt.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use phasebook_core::support::on_large_stack;
use phasebook_judge::marking::Paper;
use phasebook_judge::{Exam, exams};
use phasebook_pipeline::Phases;
use phasebook_protocol::decode;
use serde_json::Value;

const ANSWERS_PER_EXAM: usize = 400;

#[test]
fn every_judge_survives_spoilt_answers() {
    // The judge of `llvm` gets its answers from the checker's own runner.
    let try_all =
        || exams().into_iter().filter(|exam| exam.id != "llvm").filter_map(try_exam).collect();
    let complaints: Vec<String> = on_large_stack(try_all);
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

fn try_exam(exam: Exam) -> Option<String> {
    let (paper, phases) = (Paper::new(exam, 0, &[]).unwrap(), Phases::reference());
    let (mut rng, mut refused) = (Rng::with_seed(1), 0);
    for (case, problem) in
        Vec::from_iter(paper.problems()).into_iter().cycle().take(ANSWERS_PER_EXAM)
    {
        let mut answer: Value =
            decode(&phases.answer(exam.id, &problem.question).unwrap()).unwrap();
        spoil(&mut answer, &mut rng);
        match catch_unwind(AssertUnwindSafe(|| problem.judge(&answer.to_string()))) {
            Ok(verdict) => refused += usize::from(verdict.is_err()),
            Err(_) => return Some(format!("`{}` panics on\n{case}\n{answer}", exam.id)),
        }
    }
    (refused == 0).then(|| format!("`{}` accepts every spoilt answer", exam.id))
}

/// Changes one place, mostly in a way that still decodes: another id, which may make a cycle or be
/// out of range, or a list with an item too few or too many.
fn spoil(value: &mut Value, rng: &mut Rng) {
    match value {
        Value::Number(_) => {
            let far = [1 << 8, 1 << 31, u32::MAX.into(), i64::MAX as u64, u64::MAX];
            *value = if rng.bool() { rng.u64(..12) } else { far[rng.usize(..far.len())] }.into();
        }
        Value::Bool(truth) => *truth = !*truth,
        Value::String(text) => text.push('é'),
        Value::Array(items) if !items.is_empty() => {
            let (one, other) = (rng.usize(..items.len()), rng.usize(..items.len()));
            match rng.u8(..12) {
                0 => items.truncate(one),
                1 => items.insert(one, items[other].clone()),
                2 => items.swap(one, other),
                _ => spoil(&mut items[one], rng),
            }
        }
        Value::Object(fields) if !fields.is_empty() => {
            let field = rng.usize(..fields.len());
            spoil(fields.values_mut().nth(field).unwrap(), rng);
        }
        _ => *value = 0.into(),
    }
}
