//! The exams on x86-64, given answers that are damaged.

use fastrand::Rng;
use phasebook_core::machine::{Inst, Program, asm::*, reg::*};
use phasebook_judge::{Mistake, exam};
use phasebook_pipeline::Phases;
use serde_json::Value;

const EXERCISES: [&str; 4] = ["x86", "regalloc", "schedule", "peephole"];

const SOURCE: &str = "def f(a: int, b: int, x) (for i: int = 0, i < 2 in putd(a / b * a - b * b * b)) : \
                      if x < 1 then sin(x) * x else x; f(7, 2, 0.5); f(7, -1, 3)";

/// Judges the reference's answer, as JSON, after `damage` has been done to it.
fn judge(id: &str, damage: impl FnOnce(&mut Value)) -> Result<(), Mistake> {
    let problem = (exam(id).unwrap().pose)(SOURCE).unwrap();
    let answer = Phases::reference().answer(id, &problem.question).unwrap();
    let mut answer = serde_json::from_str(&answer).unwrap();
    damage(&mut answer);
    problem.judge(&answer.to_string())
}

fn with_program(edit: impl FnOnce(&mut Program)) -> impl FnOnce(&mut Value) {
    |answer| {
        let mut program = serde_json::from_value(answer.take()).unwrap();
        edit(&mut program);
        *answer = serde_json::to_value(program).unwrap();
    }
}

#[test]
fn malformed_answers_fail_with_a_reason() {
    let first_inst = "/functions/0/code/0";
    let damages = [
        ("/functions", "[]", "has 2 functions, not 0"),
        ("/functions/0/params", "[]", "should keep its place"),
        ("/functions/1/is_entry", "false", "should keep its place"),
        ("/functions/0/code", "[]", "can run past its last instruction"),
        ("/stage", r#""done""#, "unreadable"),
        (first_inst, r#"{"Jmp": 4294967295}"#, "the label is not defined"),
        (first_inst, r#"{"Call": {"Function": 4294967295}}"#, "no such function"),
        (first_inst, r#"{"TailCall": 4294967295}"#, "jumps to a function"),
        (first_inst, r#"{"Pop": "%i4294967295"}"#, "is not a Reg"),
        (first_inst, r#"{"Neg": {"Imm": 1}}"#, "no such instruction"),
        (first_inst, r#"{"Neg": {"Slot": {"Spill": 4294967295}}}"#, "slots"),
        (
            first_inst,
            r#"{"Neg": {"Mem": {"base": "xmm0", "index": null, "offset": 0}}}"#,
            "an address is",
        ),
    ];
    for id in EXERCISES {
        assert_eq!(judge(id, |_| {}), Ok(()));
        for (place, json, reason) in damages {
            let damage = |answer: &mut Value| {
                *answer.pointer_mut(place).unwrap() = serde_json::from_str(json).unwrap()
            };
            let summary = judge(id, damage).unwrap_err().summary;
            assert!(summary.contains(reason), "{id}, {json}: {summary}");
        }
    }
}

#[test]
fn an_endless_answer_is_stopped() {
    for id in ["x86", "regalloc", "peephole"] {
        let endless = "ks.f:  # () -> int \n .L0: \n jmp .L0".parse::<Program>().unwrap();
        let edit = |program: &mut Program| {
            let main = program.main();
            program.functions[main].code.clone_from(&endless.functions[endless.main()].code);
        };
        assert!(judge(id, with_program(edit)).unwrap_err().summary.contains("does not end"));
    }
}

#[test]
fn feedback_points_at_the_instruction() {
    let edit = |program: &mut Program| {
        let main = program.main();
        program.functions[main].code.insert(0, add(RAX, 1));
    };
    let Mistake { summary, details, .. } = judge("x86", with_program(edit)).unwrap_err();
    assert!(summary.starts_with("in `top.level`, `add rax, 1` needs rax"), "{summary}");
    assert!(details[0].1.starts_with("top.level:\n    add rax, 1    <--\n"), "{details:?}");
}

/// A mutation may be harmless, so some pass; but none may panic, and most must be noticed.
#[test]
fn no_mutation_upsets_a_judge() {
    let mut rng = Rng::with_seed(1);
    for id in EXERCISES {
        let mut refused = 0;
        for _ in 0..300 {
            let mutate = |program: &mut Program| {
                let code = &mut program.functions.values_mut().next().unwrap().code;
                let (a, b) = (rng.usize(..code.len()), rng.usize(..code.len()));
                let wild = [i64::MIN, -8, 0, 8, i32::MIN.into(), i32::MAX.into()][rng.usize(..6)];
                match rng.u8(..6) {
                    0 => code.swap(a, b),
                    1 => code[a] = code[b],
                    2 => code[a] = code[a].map_regs(|reg| if rng.bool() { RSP } else { reg }),
                    3 => code.insert(
                        a,
                        [mov(RSP, wild), add(RSP, wild), mov(RBP, wild)][rng.usize(..3)],
                    ),
                    4 => code.insert(a, Inst::Push(at(RSP, wild as i32))),
                    _ => _ = code.remove(a),
                }
            };
            refused += usize::from(judge(id, with_program(mutate)).is_err());
        }
        assert!(refused > 150, "{id} refused only {refused}");
    }
}
