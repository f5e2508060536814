//! The working loop.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::Value;

use crate::{Desk, after, assert_has, partly_right, reference};

fn kit(exercises: &str) -> Desk {
    let desk = Desk::new();
    desk.expect(0, &format!("phasebook init . {exercises}"));
    desk
}

fn check(desk: &Desk, status: i32) -> Value {
    serde_json::from_str(&desk.expect(status, "phasebook check --format json").out).unwrap()
}

fn statuses(report: &Value) -> Vec<&str> {
    report["exercises"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["status"].as_str().unwrap())
        .collect()
}

#[test]
fn a_new_kit_scores_nothing() {
    let report = check(&kit(""), 1);
    let count = phasebook_exercises::all().len();
    assert_eq!(statuses(&report), vec!["not-started"; count]);
    assert_eq!((&report["score"], &report["max_score"]), (&0.into(), &(10 * count).into()));
}

#[test]
fn a_solved_kit_scores_everything_and_a_broken_file_loses_only_its_own() {
    let desk = kit("");
    for exercise in phasebook_exercises::all() {
        desk.write(&exercise.path(), reference(exercise.id));
    }
    // Without LLVM, that exercise is not run, and counts neither way.
    let has_llvm = env!("CARGO_BIN_EXE_phasebook").to_owned() + "-llvm";
    let has_llvm = std::path::Path::new(&has_llvm).exists();
    let full = 10 * (phasebook_exercises::all().len() - usize::from(!has_llvm));
    let report = check(&desk, if has_llvm { 0 } else { 3 });
    assert_eq!((&report["score"], &report["max_score"]), (&full.into(), &full.into()));

    desk.write("src/lexer.rs", "fn broken() -> u8 {\n    \"text\"\n}\n");
    desk.write("src/peg.pest", "program = { ");
    let report = check(&desk, 1);
    assert_eq!(report["score"], full - 20, "{report}");
    assert_eq!(statuses(&report).iter().filter(|&&it| it == "build-error").count(), 2);
}

#[test]
fn feedback_names_the_skill_and_its_replay_command_works() {
    let desk = kit("--exercises first-follow");
    desk.write("src/first_follow.rs", partly_right());
    let feedback = desk.expect(1, "cd src && phasebook check").out;
    assert_has(&feedback, "✗ nullable symbols");
    assert_has(&feedback, "first-follow.html");
    let replay = feedback.lines().find_map(|line| line.strip_prefix("  replay: ")).unwrap();
    assert_has(&desk.expect(1, replay).out, "input:");
    assert_has(&desk.expect(0, "phasebook list").out, "failed");

    desk.write("src/first_follow.rs", after("print!(\"seen {}\", grammar.rules.len())"));
    assert_has(&desk.expect(0, "phasebook list").out, "unchecked");
    desk.expect(0, replay);
    let own = desk.expect(0, "phasebook replay first-follow --case 'S -> a | b'");
    assert_eq!(own.out, "seen 2\n✓ the answer is right\n");
}

#[test]
fn errors_and_panics_point_at_the_students_file() {
    let desk = kit("--exercises first-follow");
    desk.write("src/first_follow.rs", "\nuse crate::lexer::helper;\n");
    let errors = desk.expect(1, "phasebook check").out;
    assert_has(&errors, "--> src/first_follow.rs:2:");
    assert_has(&errors, "built alone");

    let source = after("eprintln!(\"so far\\x1b[2J\"); if true { panic!(\"oh no\") }");
    let line = source.lines().position(|line| line.contains("oh no")).unwrap() + 1;
    desk.write("src/first_follow.rs", source);
    let feedback = desk.expect(1, "phasebook check").out;
    assert_has(&feedback, &format!("it panicked: oh no (at src/first_follow.rs:{line}:"));
    assert_has(&feedback, "printed: so far\\u{1b}[2J");
}

#[test]
fn a_case_runs_under_a_debugger() {
    let desk = kit("--exercises first-follow");
    desk.write(
        "src/first_follow.rs",
        after("let rules = grammar.rules.len();\nlet _here = rules.pow(2)"),
    );
    let source = desk.read("src/first_follow.rs");
    let line = source.lines().position(|line| line.contains("_here")).unwrap() + 1;
    desk.write("keys", format!("break first_follow.rs:{line}\nrun\nprint rules\nkill\nquit\n"));
    let session =
        desk.expect(0, "phasebook replay first-follow --case 'S -> a | b | c' --debug < keys");
    assert_has(&session.out, "let _here = rules");
    assert_has(&session.out, "$1 = 3");
}

#[test]
fn the_order_of_a_hash_map_is_the_same_every_time() {
    let desk = kit("--exercises first-follow");
    let shuffled = "println!(\"{:?}\", (0..50).collect::<std::collections::HashSet<_>>())";
    desk.write("src/first_follow.rs", after(shuffled));
    let replay = || desk.expect(0, "phasebook replay first-follow --case 'S -> a'").out;
    assert_eq!(replay(), replay());
}

#[test]
fn another_rustc_gets_libraries_of_its_own() {
    let desk = kit("--exercises first-follow");
    desk.write("src/first_follow.rs", reference("first-follow"));
    let check = "PATH=$PWD/other:$PATH phasebook check";
    desk.expect(0, check);
    assert_eq!(desk.expect(0, check).err, "");

    let real = desk.expect(0, "rustc --print=sysroot").out;
    let (real, mark) = (real.trim(), desk.path("other"));
    let other = format!("#!/bin/sh\n{real}/bin/rustc \"$@\"\n[ $1 != -vV ] || echo {mark:?}\n");
    desk.write("other/rustc", other);
    assert_has(&desk.expect(0, &format!("chmod +x other/rustc && {check}")).err, "Building the");
    assert_eq!(desk.expect(0, check).err, "");
}

#[test]
fn nothing_overwrites_work() {
    let desk = kit("--exercises first-follow");
    for attempt in ["// first", "// second"] {
        desk.write("src/first_follow.rs", attempt);
        desk.expect(0, "phasebook init . --exercises lexer");
        assert_eq!(desk.read("src/first_follow.rs"), attempt);
        desk.expect(0, "phasebook reset first_follow.rs");
    }
    desk.expect(0, "phasebook init . && [ $(ls src | wc -l) = 3 ]");
    assert_has(&desk.read("src/lib.rs"), "pub mod first_follow;\npub mod lexer;");
    assert_has(&desk.read("src/first_follow.rs"), "todo!()");
    assert_eq!(desk.read("backups/first_follow.rs.1"), "// first");
    assert_eq!(desk.read("backups/first_follow.rs.2"), "// second");

    desk.write("other/Cargo.toml", "");
    desk.expect(1, "phasebook init other");
}

#[test]
fn hints_come_one_at_a_time() {
    let desk = kit("--exercises first-follow");
    let counts =
        [(); 5].map(|()| desk.expect(0, "phasebook hint first-follow").out.lines().count());
    assert_eq!(counts, [1, 2, 3, 4, 4]);
}

#[test]
fn a_wrong_call_says_what_to_do() {
    assert_has(&Desk::new().expect(2, "phasebook check").err, "phasebook init");
    let desk = kit("--exercises first-follow");
    assert_has(&desk.expect(2, "phasebook check frist").err, "first-follow");
    assert_has(&desk.expect(2, "phasebook check lexer").err, "--exercises lexer");
    desk.write("phasebook.toml", "format = 2\nnovelty = true");
    assert_has(&desk.expect(1, "phasebook check").err, "format 2");
}

#[test]
fn python_can_answer_and_what_is_submitted_can_be_graded() {
    let desk = kit("--exercises first-follow");
    desk.write("src/first_follow.py", desk.read("worker.py"));
    assert_has(&desk.expect(1, "phasebook check").out, "NotImplementedError");
    desk.write(
        "src/first_follow.py",
        include_str!("../../../../exercises/examples/first_follow.py"),
    );
    desk.expect(0, "phasebook check && phasebook submit --out class/student-01.zip");
    desk.expect(0, "phasebook grade class --exercises first-follow --out marks");
    assert_eq!(desk.grades("marks", "score")["student-01"], "10");

    desk.write("src/first_follow.rs", reference("first-follow"));
    assert_has(&desk.expect(1, "phasebook check").out, "both src/first_follow.rs and");
}

#[test]
fn watch_checks_on_saving_and_obeys_its_keys() {
    let desk = kit("--exercises lexer,first-follow");
    let mut watch = desk.command("exec phasebook watch");
    let mut watch = watch.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(watch.stdout.take().unwrap()).lines();
    let mut wait_for = |start| assert!(lines.any(|line| line.unwrap().starts_with(start)));
    let mut keys = watch.stdin.take().unwrap();
    wait_for("lexer: not-started");
    desk.write("src/first_follow.rs", reference("first-follow"));
    wait_for("first-follow: passed");
    for (key, reply) in [("h", "Hint 1"), ("l", "1 of 2 passed"), ("n", "lexer: not-started")] {
        writeln!(keys, "{key}").unwrap();
        wait_for(reply);
    }
    writeln!(keys, "q").unwrap();
    assert!(watch.wait().unwrap().success());
}
