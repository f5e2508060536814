//! The commands on patterns, scanners, grammars and problems, as a user runs them.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

/// The exit status, standard output and standard error.
fn run(arguments: &[&str], input: &str) -> (i32, String, String) {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(input.as_bytes()).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_phasebook"));
    let output =
        command.args(arguments).stdin(Stdio::from(file.reopen().unwrap())).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, err)
}

#[track_caller]
fn summary(arguments: &[&str], input: &str) -> Value {
    let (status, out, err) = run(&[arguments, &["--format", "json"]].concat(), input);
    assert_eq!(status, 0, "{err}");
    serde_json::from_str(&out).unwrap()
}

#[test]
fn regex_matches_in_order_and_draws() {
    let found =
        summary(&["regex", "-?(a|b)*abb", "--match", "-abb", "--match", "", "--match", "aabb"], "");
    assert_eq!(json!([found["min_states"], found["matches"]]), json!([5, [true, false, true]]));
    let svg = run(&["regex", "ab", "--show", "nfa", "--format", "svg"], "").1;
    assert_eq!(svg.matches("<circle").count(), 4);
}

#[test]
fn errors_point_at_their_place() {
    let (status, out, err) = run(&["regex", "a(b"], "");
    assert_eq!((status, out.as_str()), (1, ""));
    assert!(err.contains("pattern:1:2") && err.contains("never closed"), "{err}");
    assert!(run(&["grammar", "-"], "S -> a\nb c\n").2.contains("<stdin>:2:1"));
    assert_eq!(run(&["grammar", "-", "-k", "0"], "S -> a").0, 2);
    assert_eq!(run(&["lr", "no-such-file"], "").0, 2);
}

#[test]
fn a_conflict_is_a_result_and_a_rejected_sentence_is_not() {
    let grammar = "S -> L = R | R\nL -> * R | id\nR -> L\n";
    let counts = |method| {
        let found = summary(&["lr", "-", "--method", method], grammar);
        json!([found["states"], found["shift_reduce"]])
    };
    assert_eq!(
        json!(["lr0", "slr", "lalr", "lr1"].map(counts)),
        json!([[10, 1], [10, 1], [10, 0], [14, 0]])
    );
    let (status, out, _) = run(&["lr", "-", "--parse", "id=="], grammar);
    assert!(status == 1 && out.contains("at symbol 3: found =, expected one of {*, id}"), "{out}");
}

#[test]
fn a_transformed_grammar_can_be_read_again() {
    let arguments = ["grammar", "-", "--remove-left-recursion", "--left-factor", "--show", "rules"];
    let rules = run(&arguments, "E -> E+T | T\nT -> id | id(E)\n").1;
    assert_eq!(rules, "E -> T E'\nE' -> + T E' | ε\nT -> id T'\nT' -> ε | ( E )\n");
    assert_eq!(summary(&["grammar", "-"], &rules)["ll1"], true);
}

#[test]
fn grammar_says_why_a_word_is_in_a_set_or_not() {
    let why =
        |word| run(&["grammar", "-", "--follow", "a", "--why", word], "S -> A b\nA -> a | ε").1;
    assert!(why("b").contains("S ⇒ A b ⇒ a b"));
    assert!(why("$").contains("# is not in it") && why("$").contains("A -> a gives {b}"));
}

#[test]
fn lex_streams_tokens_longer_than_its_buffer() {
    let mut spec = tempfile::NamedTempFile::new().unwrap();
    spec.write_all(b"%%\na+ return A;\nb return B;\n").unwrap();
    let lex = ["lex", spec.path().to_str().unwrap(), "-"];
    let input = format!("b {}b", "a".repeat(1 << 20));
    let with = |options: &[&str]| run(&[&lex, options].concat(), &input).1;
    assert_eq!(with(&["--format", "tsv"]), "B\t0\t1\nA\t2\t1048576\nB\t1048578\t1\n");
    assert_eq!(with(&["--count"]), "3\n");
    assert_eq!(
        summary(&lex, " b")["tokens"],
        json!([{"name": "B", "offset": 1, "length": 1, "text": "b"}])
    );
}

#[test]
fn a_problem_takes_its_own_students_answer_only() {
    let problem = |student| ["problem", "slr", "--seed", "7", "--student", student];
    let solved = summary(&[&problem("student-01")[..], &["--solution"]].concat(), "");
    let answer = solved["problems"][0]["answer"].as_str().unwrap();
    let check = |student| run(&[&problem(student)[..], &["--check", "-"]].concat(), answer).0;
    assert_eq!([check("student-01"), check("student-02")], [0, 1]);
}
