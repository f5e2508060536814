//! Large programs that people write work, and larger ones are refused within a gigabyte.

use std::process::Command;

use crate::{ENGINES, PHASEBOOK, Ran, run};

fn run_capped(args: &str, program: &str) -> Ran {
    run(
        Command::new("sh").args([
            "-c",
            &format!("ulimit -d 1048576 && exec \"$0\" {args}"),
            PHASEBOOK,
        ]),
        program,
    )
}

#[test]
fn long_sums_and_chains_run_on_every_engine() {
    let sum = format!("def f(x) {}; f(1)", vec!["x"; 10_000].join(" + "));
    let arms: String = (0..1_000).map(|n| format!("if x == {n} then {n} + 1 else ")).collect();
    let in_a_row = vec!["(if x then 1 else 2)"; 30].join(" + ");
    for engine in ENGINES {
        let args = format!("run - -e {engine}");
        assert_eq!(run_capped(&args, &sum).succeeds(), "=> 10000\n");
        assert_eq!(
            run_capped(&args, &format!("def f(x) {arms} 0; f(999)")).succeeds(),
            "=> 1000\n"
        );
        assert_eq!(run_capped(&args, &format!("def f(x) {in_a_row}; f(0)")).succeeds(), "=> 60\n");
    }
}

#[test]
fn the_deepest_nesting_allowed_has_stack_enough() {
    for (open, close) in
        [("(", ")"), ("-", ""), ("sin(", ")"), ("var a in ", ""), ("if 1 then 2 else ", "")]
    {
        let program = format!("{}1{}", open.repeat(49_000), close.repeat(49_000));
        for args in ["run - -e tree", "run -", "emit - -s attributed", "emit - -s anf"] {
            run_capped(args, &program).succeeds();
        }
    }
}

#[test]
fn deeper_nesting_is_refused() {
    for (open, close) in
        [("(", ")"), ("1+", ""), ("-", ""), ("f(", ")"), ("a=", ""), ("if 1 then 2 else ", "")]
    {
        let program = format!("{}1{}", open.repeat(200_000), close.repeat(200_000));
        let ran = run_capped("run -", &program).ends(1, &["nest more than 50000 deep"]);
        assert!(ran.stderr.len() < 2_000, "{}", ran.stderr.len());
    }
}

#[test]
fn the_last_enum_allowed_is_its_own_type_and_one_more_is_refused() {
    let enums: String = (0..65_536).map(|n| format!("enum E{n} {{ A, B }}\n")).collect();
    assert_eq!(run_capped("run -", &format!("{enums}E65535.B")).succeeds(), "=> E65535.B\n");
    run_capped("run -", &format!("{enums}E0.A == E65535.A")).ends(1, &["no common type"]);
    run_capped("run -", &format!("{enums}enum Extra {{ A }}"))
        .ends(1, &["at most 65536 enums", ":65537:6"]);
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    for line in ["é", ");", "x\n"] {
        run_capped("run -", &line.repeat(300_000)).ends(1, &["Only the first 50 errors"]);
    }
}

#[test]
fn endless_input_is_refused() {
    run_capped("run /dev/zero", "").ends(1, &["larger than the limit"]);
}
