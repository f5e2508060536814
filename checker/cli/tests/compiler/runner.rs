//! `phasebook test`: the project's own language tests, and the ways in which test runners lie.

use std::time::Duration;

use phasebook_core::anf::{Computation, Program};
use phasebook_core::front::{Normalize, typed};
use phasebook_core::prim::{BinaryOp, Value};
use phasebook_engine::{Compiler, Engine};
use phasebook_runner::{Runner, Subject};

use crate::{ENGINES, PHASEBOOK, Ran, command, folder_with, here, phasebook, run};

fn test(source: &str, flags: &str) -> Ran {
    phasebook(folder_with(&[("t.ks", source)]).path(), &format!("test t.ks {flags}"), "")
}

fn test_with(compiler: &str, source: &str) -> Ran {
    run(
        command(folder_with(&[("t.ks", source)]).path()).args([
            "test",
            "--timeout",
            "2",
            "--compiler",
            compiler,
        ]),
        "",
    )
}

#[test]
fn the_language_tests_pass_on_every_engine_and_from_outside() {
    phasebook(here(), "test tests/language --engine all", "").ends(0, &["45 passed, 0 failed"]);
    let outside = format!("{PHASEBOOK} run --quiet {{}}");
    run(command(here()).args(["test", "tests/language", "--compiler", &outside]), "")
        .ends(0, &["45 passed, 0 failed"]);
}

#[test]
fn a_failure_names_its_file_line_function_and_values_and_the_test_goes_on() {
    let source =
        "pub def sums()\n  assert_eq(1 + 1, 3) :\n  assert(1 > 2)\npub def fine() assert(true)";
    let wanted = [
        "t.ks:2: in sums: assertion failed: left is 2, right is 3",
        "t.ks:3: in sums: assertion failed\n",
        "1 passed, 1 failed",
    ];
    for engine in ENGINES {
        test(source, &format!("-e {engine}")).ends(1, &wanted);
    }
    test_with(&format!("{PHASEBOOK} run -q {{}}"), source).ends(1, &wanted);
}

#[test]
fn a_test_that_crashes_overflows_floods_or_never_ends_fails_alone() {
    let source = "def deep(x) sin(deep(x))
        pub def divides() putd(int(1) / 0)
        pub def overflows() deep(1)
        pub def floods() while true in printd(1e300)
        pub def fine() assert(true)";
    for engine in ENGINES {
        let wanted =
            ["division by zero", "stack overflow", "printed more than 1 MiB", "1 passed, 3 failed"];
        test(source, &format!("-e {engine} --timeout 60")).ends(1, &wanted);
        let endless = test(
            "pub def spins() while true in 0\npub def after() assert(false)",
            &format!("-e {engine} --timeout 0.5"),
        );
        endless.ends(1, &["in spins: did not end", "in after: assertion failed"]);
    }
}

#[test]
fn no_tests_is_no_success() {
    test("def f(x) x", "").ends(1, &["no tests were found"]);
    test("pub def t() 0", "--filter other").ends(1, &["no tests were found"]);
}

#[test]
fn a_path_that_cannot_be_read_is_named_with_the_cause() {
    phasebook(here(), "test nowhere", "").ends(2, &["nowhere", "No such file"]);
}

#[test]
fn expectations_are_checked() {
    test("putd(1) # expect: 2", "").ends(1, &["expected the line `2`, found `1`"]);
    test("putd(1); putd(2) # expect: 1", "").ends(1, &["expected no more output"]);
    test("1 # expect: 1", "").ends(1, &["the output ended"]);
    test("1 # expect error: syntax", "").ends(1, &["expected the error `syntax` here"]);
    test("x\n1 # expect error: unknown-variable", "")
        .ends(1, &["t.ks:1: in rejection: error[unknown-variable]"]);
    test("1 # expect run-time error: division", "").ends(1, &["ran to its end"]);
    test("putd(1) # expect eror: 1", "").ends(1, &["this is no expectation"]);
    test("\u{feff}putd(1) #Expect: 1  \r\n", "").succeeds();
}

#[test]
fn folders_are_searched_and_the_order_is_stable() {
    let names: Vec<_> = (0..40).map(|n| format!("{}/{n:02}.ks", n / 10)).collect();
    let mut files: Vec<_> =
        names.iter().map(|name| (name.as_str(), "pub def b() 0\npub def a() 0")).collect();
    files.extend([("notes.txt", "("), (".git/x.ks", "(")]);
    let json =
        phasebook(folder_with(&files).path(), "test . 2 --format json --jobs 4", "").succeeds();
    let report: serde_json::Value = serde_json::from_str(&json).unwrap();
    let found: Vec<_> = report["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| format!("{} {}", test["file"], test["name"]))
        .collect();
    let expected: Vec<_> =
        names.iter().flat_map(|name| ["b", "a"].map(|test| format!("{name:?} {test:?}"))).collect();
    assert_eq!(found, expected);
}

#[test]
fn junit_escapes_what_a_program_prints() {
    let ran = test("putchard(60) : putchard(27) # expect: &", "--format junit");
    ran.ends(
        1,
        &[
            r#"<testsuites tests="1" failures="1">"#,
            r"expected the line `&amp;`, found `&lt;\u{1b}`",
        ],
    );
}

/// A compiler in which `==` always holds.
struct Credulous;

impl Normalize for Credulous {
    fn normalize(&self, program: &typed::Program) -> Program {
        let mut program = Compiler::new(None).anf(program).unwrap();
        for (_, computation) in
            program.functions.values_mut().flat_map(|function| &mut function.body.bindings)
        {
            if let Computation::Binary(BinaryOp::FloatEq, left, right) = computation {
                (*left, *right) = (Value::Float(0.0).into(), Value::Float(0.0).into());
            }
        }
        program
    }
}

#[test]
fn a_compiler_whose_equality_always_holds_is_caught() {
    let mut compiler = Compiler::new(None);
    compiler.phases.front.anf = Box::new(Credulous);
    let source = "pub def fooled() assert(1 == 2)\npub def caught() assert_eq(1 == 2, false)\npub def prints() putd(1 == 2)";
    let statuses = |engines| {
        let runner = Runner {
            compiler: &compiler,
            subject: &Subject::Engines(engines),
            filter: "",
            timeout: Duration::from_secs(60),
        };
        runner
            .run_file("t.ks", source)
            .unwrap()
            .into_iter()
            .map(|test| test.failures.last().map(|problem| problem.message.clone()))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        statuses(vec![Engine::Vm]),
        [None, Some("assertion failed: left is true, right is false".into()), None]
    );
    assert_eq!(
        statuses(vec![Engine::Tree, Engine::Vm])[2].as_deref(),
        Some("the engines disagree: tree prints `false` where vm prints `true`")
    );

    let outside = format!("sed 's/1 == 2/true/' {{}} | {PHASEBOOK} run -q -");
    test_with(&outside, source)
        .ends(1, &["in caught: assertion failed: left is true, right is false"]);
}

#[test]
fn an_outside_compiler_cannot_pass_by_doing_nothing_crashing_or_flooding() {
    let (valid, invalid) = ("pub def t() assert(true)", "\n\nx # expect error: unknown-variable");
    test_with("true {}", valid).ends(1, &["without running the test"]);
    test_with("false {}", "int(1) / 0 # expect run-time error: division")
        .ends(1, &["the command failed"]);
    test_with("yes {}", valid).ends(1, &["printed more than"]);
    test_with("sleep 100 # {}", valid).ends(1, &["did not end"]);
    test_with("echo line 3 {}; kill -SEGV $$", invalid).ends(1, &["crashed"]);
    test_with("echo error >&2; false {}", invalid).ends(1, &["does not name line 3"]);
    test_with("echo {}:3: error >&2; false", invalid).succeeds();
    test_with("./no-such-compiler {}", valid).ends(2, &["cannot run"]);
}
