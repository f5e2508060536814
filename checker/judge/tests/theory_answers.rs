//! What the judges of automata and grammars say to wrong and malformed answers.

use phasebook_core::support::on_large_stack;
use phasebook_judge::{Mistake, exam};
use phasebook_pipeline::Phases;
use serde_json::{Value, json};

const EXERCISES: [&str; 11] = [
    "regex-parse",
    "thompson",
    "subset",
    "minimize",
    "scanner",
    "first-follow",
    "first-follow-k",
    "ll1",
    "transform",
    "slr",
    "lalr",
];

/// Judges the reference's answer to `case`, after `change`.
fn judge(id: &str, case: &str, change: impl FnOnce(&mut Value)) -> Result<(), Mistake> {
    let problem = (exam(id).unwrap().pose)(case).unwrap();
    let answer = Phases::reference().answer(id, &problem.question).unwrap();
    let mut answer = serde_json::from_str(&answer).unwrap();
    change(&mut answer);
    problem.judge(&answer.to_string())
}

#[track_caller]
fn says(id: &str, case: &str, place: &str, value: Value, words: &str) -> Mistake {
    let mistake =
        judge(id, case, |answer| *answer.pointer_mut(place).unwrap() = value).unwrap_err();
    let text = format!("{} {:?}", mistake.summary, mistake.details);
    assert!(text.contains(words), "{text}");
    mistake
}

#[test]
fn feedback_gives_a_witness() {
    let drawn = [
        says(
            "regex-parse",
            "ab*",
            "/Ok/concat/1",
            json!({"plus": {"class": [[98, 98]]}}),
            r#""a" is rejected"#,
        ),
        says(
            "thompson",
            "a*",
            "/states/0/epsilon",
            json!([1]),
            r#""" is rejected, but should be accepted"#,
        ),
        says(
            "subset",
            "a\n[ab]",
            "/states/1/accept",
            json!(1),
            "as token 1, but should be accepted as token 0",
        ),
        says("first-follow", "S -> A b; A -> a | ε", "/first/0", json!([2]), "S ⇒ A b ⇒ b"),
        says(
            "first-follow-k",
            "// k = 2\nS -> A b; A -> a",
            "/follow/1",
            json!([]),
            "Follow_2(A) lacks b #",
        ),
        says(
            "transform",
            "// goal = left-factored\nS -> a | a b",
            "/rules/1/rhs",
            json!([{"terminal": 1}]),
            "derives `a a`",
        ),
    ];
    assert!(drawn.iter().all(|mistake| mistake.picture.is_some()));
    says("first-follow", "S -> A b; A -> a", "/follow/1", json!([0, 1]), "S -> A b gives {b}");
    says("ll1", "S -> a S | ε", "/rows/0/0", json!([]), "ε can vanish, and # can follow S");
    says("scanner", "// input = \"aa\"\na+", "/0/end", json!(1), "^^ 0..2, token 0");
    says(
        "lalr",
        "S -> a b",
        "/rows/3/actions",
        json!([]),
        "after `a b` (in q3), on `#` it has nothing",
    );
    let twins = json!([{"next": [1], "accept": 0}, {"next": [0], "accept": 0}]);
    says("minimize", "a*", "/states", twins, r#"no word tells q1, which "a" leads to, from q0"#);
}

#[test]
fn malformed_answers_fail_with_a_reason() {
    says("thompson", "a", "/start", json!(9), "its start q9 is no state");
    says("subset", "a", "/states/0/next", json!([]), "0 entries for 1 letters");
    says("minimize", "ab", "/alphabet/1", json!([[97, 98]]), "a is in two letters");
    says("scanner", "// input = \"a\"\na", "/0/end", json!(u64::MAX), "not within the input");
    says("first-follow", "S -> a", "/nullable", json!([7]), "n7 is nullable, but has no First set");
    says(
        "first-follow-k",
        "// k = 2\nS -> a",
        "/first/0",
        json!([[9]]),
        "t9, which is no terminal",
    );
    says("ll1", "S -> a", "/rows/0/1", json!([4]), "r4, which is not one of its rules");
    says("slr", "S -> a", "/rows/0/gotos/0/1", json!(99), "q99, which has no row");
    says("lalr", "S -> a", "/rows/0/actions/0/1", json!({"shift": 0}), "where the items differ");
    says(
        "transform",
        "// goal = no-left-recursion\nS -> a",
        "/start",
        json!(5),
        "n5 does not exist",
    );
    let repeat = |inner| json!({"repeat": {"inner": inner, "min": u32::MAX, "max": null}});
    says("regex-parse", "a", "/Ok", repeat(repeat(json!("epsilon"))), "far larger");
}

#[test]
fn a_deep_tree_fails_with_a_reason() {
    let judge = || {
        let problem = (exam("regex-parse").unwrap().pose)("a").unwrap();
        for depth in [900, 100_000] {
            let tree = format!("{}\"epsilon\"{}", "{\"star\":".repeat(depth), "}".repeat(depth));
            assert!(
                problem.judge(&format!("{{\"Ok\":{tree}}}")).unwrap_err().summary.contains("deep")
            );
        }
    };
    on_large_stack(judge);
}

fn places(value: &Value, path: String) -> Vec<String> {
    let inner = match value {
        Value::Array(items) => {
            (0..).zip(items).map(|(at, item)| places(item, format!("{path}/{at}"))).collect()
        }
        Value::Object(fields) => {
            fields.iter().map(|(key, item)| places(item, format!("{path}/{key}"))).collect()
        }
        _ => Vec::new(),
    };
    [vec![path], inner.concat()].concat()
}

#[test]
fn no_damage_to_an_answer_makes_a_judge_panic() {
    let mut rng = fastrand::Rng::with_seed(1);
    for id in EXERCISES {
        let cases = exam(id).unwrap().skills.iter().flat_map(|skill| skill.curated.last());
        let mut refused = 0;
        for case in cases.cycle().take(200) {
            let verdict = judge(id, case, |answer| {
                let place = rng.choice(places(answer, String::new())).unwrap();
                let part = answer.pointer_mut(&place).unwrap();
                match part {
                    Value::Array(items) if !items.is_empty() && rng.bool() => {
                        items.push(items[0].clone())
                    }
                    Value::Array(items) => _ = items.pop(),
                    _ => *part = json!(rng.choice([0, 1, 2, 3, 7, u32::MAX])),
                }
            });
            refused += usize::from(verdict.is_err_and(|mistake| !mistake.summary.is_empty()));
        }
        assert!(refused > 80, "{id}: {refused}");
    }
}
