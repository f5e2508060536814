use std::collections::BTreeSet;

use phasebook_explain::{Block, Detail, Format};
use phasebook_problems::{Difficulty, Kind, Problem, seed_for};

fn problems(kind: Kind) -> impl Iterator<Item = Problem> {
    Difficulty::ALL
        .iter()
        .flat_map(move |&level| (0..4).map(move |seed| Problem::new(kind, level, seed)))
}

#[track_caller]
fn accepts(problem: &Problem, answer: &str) {
    let question = problem.question(Detail::default()).render(Format::Text);
    assert_eq!(problem.check(answer), Ok(()), "{question}\n{answer}");
}

#[track_caller]
fn refuses(problem: &Problem, answer: &str, cause: &str) {
    let summary = problem.check(answer).expect_err(answer).summary;
    assert!(summary.contains(cause), "{summary}\n{answer}");
}

#[test]
fn the_model_answer_passes_however_it_is_saved() {
    for problem in Kind::ALL.iter().flat_map(|&kind| problems(kind)) {
        let answer = problem.answer();
        accepts(&problem, &answer);
        accepts(&problem, &format!("\u{feff}// mine\r\n\r\n{}", answer.replace('\n', "  \r\n")));
        accepts(&problem, &answer.replace('#', "$").replace('ε', "eps").replace("->", "→"));
    }
}

#[test]
fn an_answer_without_any_one_line_fails() {
    for problem in Kind::ALL.iter().flat_map(|&kind| problems(kind)) {
        let answer = problem.answer();
        let lines: Vec<&str> = answer.lines().collect();
        // The first state is the start anyway, and the last name bound is the result anyway.
        let is_implied = |line: &str| line.starts_with("start") || line.trim().len() < 4;
        for gone in (0..lines.len()).filter(|&at| !is_implied(lines[at])) {
            let rest = [&lines[..gone], &lines[gone + 1..]].concat().join("\n");
            assert!(problem.check(&rest).is_err(), "{answer}\nwithout line {gone}");
        }
    }
}

#[test]
fn the_table_of_the_worked_solution_is_an_answer() {
    for kind in [Kind::Dfa, Kind::Minimize, Kind::FirstFollow, Kind::Ll1, Kind::Slr] {
        for problem in problems(kind) {
            let blocks = problem.solution(Detail::default()).blocks;
            let mut tables =
                blocks.iter().filter_map(|b| if let Block::Table(t) = b { Some(t) } else { None });
            let table = tables.next_back().unwrap();
            let rows = || std::iter::once(&table.header).chain(&table.rows);
            let flat = |mark| {
                String::from_iter(rows().map(|row| row.join(mark).replace('\n', "/") + "\n"))
            };
            for typed in [table.text(), table.markdown(), flat("\t"), flat(";")] {
                accepts(&problem, &typed);
            }
        }
    }
}

#[test]
fn first_may_be_in_either_convention() {
    for problem in problems(Kind::FirstFollow) {
        let answer = problem.answer();
        accepts(&problem, &answer.replace('ε', "#"));
        accepts(&problem, &answer.to_lowercase().replace([',', '{', '}'], " "));
        refuses(&problem, &answer.replace('ε', ""), "lacks ε");
        refuses(&problem, &answer.replace('#', "ε"), "Follow(");
    }
}

#[test]
fn states_may_have_any_names() {
    for problem in problems(Kind::Dfa) {
        let answer = problem.answer();
        accepts(&problem, &answer.replace('B', "{3, 8}").replace('A', "q0"));
        accepts(&problem, &answer.replace("->", "").replace([',', ':'], ""));
        refuses(&problem, &format!("{answer}A: a -> X, a -> Y"), "two moves");
    }
    for problem in problems(Kind::Slr) {
        let swap =
            |text: &str, a: &str, b: &str| text.replace(a, "~").replace(b, a).replace('~', b);
        let answer = format!("\n{}", problem.answer().replace('\n', ",\n"));
        let pairs = [("\n2:", "\n3:"), ("s2,", "s3,"), ("s2/", "s3/"), (" 2,", " 3,")];
        let mut swapped = pairs.iter().fold(answer.clone(), |text, (a, b)| swap(&text, a, b));
        assert_ne!(swapped, answer);
        accepts(&problem, &swapped);
        swapped = swap(&swapped, "\n2:", "\n3:");
        assert!(problem.check(&swapped).is_err(), "{swapped}");
    }
}

#[test]
fn the_given_dfa_is_not_minimal() {
    for problem in problems(Kind::Minimize) {
        let Block::Table(given) = &problem.question(Detail::default()).blocks[1] else { panic!() };
        refuses(&problem, &given.text(), "no word tells");
        let spaced =
            std::iter::once(&given.header).chain(&given.rows).map(|row| row.join("  ") + "\n");
        refuses(&problem, &String::from_iter(spaced), "no word tells");
    }
}

#[test]
fn normal_form_needs_both_the_form_and_the_order_of_calls() {
    for problem in problems(Kind::Anf) {
        let Block::Code(expression) = &problem.question(Detail::default()).blocks[1] else {
            panic!()
        };
        refuses(&problem, expression, "one operation");
        accepts(
            &problem,
            &problem.answer().replace("let ", "").replace(" in\n", ";\n").replace(" = ", " := "),
        );
        refuses(&problem, &format!("let extra = f(x) in\n{}", problem.answer()), "does not behave");
    }
}

#[test]
fn nearly_every_student_gets_a_problem_of_their_own() {
    for &kind in Kind::ALL {
        let question = |student| {
            let problem =
                Problem::new(kind, Difficulty::Easy, seed_for(1, &format!("student-{student:02}")));
            problem.question(Detail::default()).render(Format::Text)
        };
        let distinct = BTreeSet::from_iter((0..100).map(question)).len();
        assert!(distinct >= 95, "{}: {distinct}", kind.word());
    }
}

#[test]
fn a_mangled_answer_gets_a_verdict() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut refused = 0;
    for problem in Kind::ALL.iter().flat_map(|&kind| problems(kind).step_by(4)) {
        refuses(&problem, " \n", "blank");
        refuses(&problem, &"if a then ".repeat(1_900), "");
        for _ in 0..60 {
            let mut chars: Vec<char> = problem.answer().chars().collect();
            for _ in 0..3 {
                let at = rng.usize(..chars.len());
                chars[at] = rng
                    .choice(['|', '{', '}', '\n', '9', 'é', '*', ':', ' ', 'S', ',', '('])
                    .unwrap();
            }
            refused += usize::from(problem.check(&String::from_iter(chars)).is_err());
        }
    }
    assert!(refused > 900, "{refused}");
}
