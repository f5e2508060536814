//! Answers that are malformed, or that dodge the task, fail with a reason.

use fastrand::Rng;
use phasebook_core::middle::{bytecode, ssa};
use phasebook_judge::{Mistake, exam};
use phasebook_pipeline::Phases;
use phasebook_protocol::encode;
use serde_json::{Value, json};

const ON_SSA: [&str; 6] = ["ssa", "fold", "copy-prop", "cse", "licm", "inline"];
const CASE: &str = "def less(n: int) -> int n - 1;
    def f(n: int, x) var s = 0 in (while n > 0 in s = s + x * 2 + (if n % 2 == 0 then x * 2 else 1 + 1) : n = less(n)) : s;
    putd(f(3, 1.5))";

fn judge(id: &str, case: &str, answer: &str) -> Result<(), Mistake> {
    (exam(id).unwrap().pose)(case).unwrap().judge(answer)
}

fn judge_ssa(id: &str, case: &str, dump: &str) -> Result<(), Mistake> {
    judge(id, case, &encode(&dump.parse::<ssa::Program>().unwrap()))
}

#[test]
fn malformed_ssa_is_refused_with_the_rule_that_it_breaks() {
    for (body, reason) in [
        ("return v9", "v9 is not in the table of variables"),
        ("jump b7", "b7, which does not exist"),
        ("jump b0", "which no edge may"),
        ("v0: float = copy v0  return v0", "not defined on every path"),
        ("v0: float = copy 1.0  v0: float = copy 1.0  return v0", "v0 is defined twice"),
        ("branch 1, b1, b2  b1: v0: float = copy 1.0  jump b2  b2: return v0", "on every path"),
        ("jump b1  b1(v0: float): return v0", "`b1` takes (float), but is given ()"),
        ("branch 1.0, b1, b1  b1: return 0.0", "`branch` takes (int)"),
        ("v0: int = fadd 1.0, 1.0  return 0.0", "declared int, but defined as float"),
        ("v0: float = put_float()  return v0", "`put_float` takes (float)"),
        ("return 0", "`return` takes (float)"),
        ("jump b1  b1: jump b1", "does not end"),
        ("v0: float = call @top.level()  return v0", "does not end"),
    ] {
        for id in ON_SSA {
            let dump = format!("pub fn @top.level() -> float {{ b0: {body} }}");
            let summary = judge_ssa(id, "1", &dump).unwrap_err().summary;
            assert!(summary.contains(reason), "{id}, {body}: {summary}");
        }
    }
}

#[test]
fn malformed_bytecode_is_refused_with_the_rule_that_it_breaks() {
    for (body, reason) in [
        ("", "runs off its end"),
        ("L0: jump L4000000000", "there is no instruction"),
        ("L0: jump L0", "does not end"),
        ("local r0: float  L0: return r0", "reads r0 before anything is written"),
        ("local r0: float  L0: r0 = call @top.level()  L1: return r0", "does not end"),
    ] {
        let dump = format!("pub fn @top.level() -> float {{ {body} }}");
        let answer = encode(&dump.parse::<bytecode::Program>().unwrap());
        let summary = judge("bytecode", "1", &answer).unwrap_err().summary;
        assert!(summary.contains(reason), "{body}: {summary}");
    }
}

#[test]
fn working_out_the_output_beforehand_earns_nothing() {
    let dump = "fn @f(v0: float) -> float { b0: return 0.0 }
        pub fn @top.level() -> float { b0: v0: float = show_float(6.0)  return 0.0 }";
    for id in ON_SSA {
        let summary = judge_ssa(id, "def f(x) x * 2; f(3)", dump).unwrap_err().summary;
        assert!(summary.contains("called from elsewhere"), "{id}: {summary}");
    }
}

#[test]
fn work_that_is_left_is_named() {
    for (id, left) in [
        ("fold", "fadd 1.0, 1.0: costs 2, needs 0"),
        ("copy-prop", "= copy v0: costs 1, needs 0"),
        ("cse", "fmul v1, 2.0: costs 1, needs 0"),
        ("licm", "fmul v1, 2.0: costs 3, needs 1"),
        ("inline", "): costs 3, needs 0"),
    ] {
        let problem = (exam(id).unwrap().pose)(CASE).unwrap();
        let question: Value = serde_json::from_str(&problem.question).unwrap();
        let mistake = problem.judge(&question["program"].to_string()).unwrap_err();
        let (label, text) = &mistake.details[0];
        assert!(label == "left" && text.contains(left), "{id}: {mistake:?}");
        assert!(mistake.picture.is_some(), "{id}");
    }
}

#[test]
fn no_damage_to_an_answer_makes_a_judge_panic() {
    let (phases, mut rng) = (Phases::reference(), Rng::with_seed(1));
    for id in ON_SSA.into_iter().chain(["bytecode"]) {
        let problem = (exam(id).unwrap().pose)(CASE).unwrap();
        let right: Value =
            serde_json::from_str(&phases.answer(id, &problem.question).unwrap()).unwrap();
        let mut refused = 0;
        for _ in 0..1_000 {
            let mut answer = right.clone();
            damage(&mut answer, &mut rng);
            refused += usize::from(problem.judge(&answer.to_string()).is_err());
        }
        assert!(refused > 500, "{id} refused only {refused}");
    }
}

/// Changes one number, or the shape of one list, somewhere inside.
fn damage(value: &mut Value, rng: &mut Rng) {
    match value {
        Value::Array(items) if !items.is_empty() => {
            let [a, b] = [(); 2].map(|()| rng.usize(..items.len()));
            match rng.u8(..16) {
                0 => items.truncate(a),
                1 => items.swap(a, b),
                2 => items.push(items[a].clone()),
                _ => damage(&mut items[a], rng),
            }
        }
        Value::Object(fields) => {
            let size = |field: &Value| if field.is_array() || field.is_object() { 6 } else { 1 };
            let mut roll = rng.usize(..fields.values().map(size).sum::<usize>());
            let is_chosen = |field: &&mut Value| {
                roll.checked_sub(size(field)).map(|rest| roll = rest).is_none()
            };
            damage(fields.values_mut().find(is_chosen).unwrap(), rng);
        }
        Value::Number(_) => *value = json!(if rng.u8(..4) == 0 { u32::MAX } else { rng.u32(..12) }),
        Value::Bool(truth) => *truth = !*truth,
        _ => *value = json!(["int", "float", "0", "1.5", "ilt", "fadd", "pow"][rng.usize(..7)]),
    }
}
