//! `run`, `emit`, `build` and `bench`.

use std::process::{Command, Stdio};

use crate::{ENGINES, PHASEBOOK, back_ends, command, folder_with, here, phasebook, run};

#[test]
fn run_shows_each_value_unless_quiet() {
    for engine in ENGINES {
        let program = "enum E { A } 6 * 7; putd(1); 1 < 2; E.A; int(2.5)";
        let shown = phasebook(here(), &format!("run - -e {engine}"), program).succeeds();
        assert_eq!(shown, "=> 42\n1\n=> 0\n=> true\n=> E.A\n=> 2\n");
        assert_eq!(
            phasebook(here(), &format!("run - -e {engine} --quiet"), program).succeeds(),
            "1\n"
        );
    }
}

#[test]
fn a_run_time_error_keeps_the_output_and_names_the_place() {
    for engine in ENGINES {
        let ran = phasebook(here(), &format!("run - -e {engine} -q"), "putd(1);\n  int(1) / 0")
            .ends(1, &[]);
        assert_eq!(
            (&*ran.stdout, &*ran.stderr),
            ("1\n", "<stdin>:2:3: run-time error: division by zero\n")
        );
    }
}

#[test]
fn errors_show_their_line_and_advice() {
    let ran = phasebook(here(), "run -", "def count(x) x\ndef f(n) cuont(n) + m");
    ran.ends(
        1,
        &["<stdin>:2:10", "2 | def f(n) cuont(n) + m", "did you mean `count`?", "variable `m`"],
    );
    phasebook(here(), "run -", "def f(n) for i = 1, n in 0").ends(1, &["write `i < n`"]);
    phasebook(here(), "run missing.ks", "").ends(2, &["cannot read missing.ks"]);
    phasebook(here(), "run - --engine jvm", "").ends(2, &["tree, vm, x86, llvm"]);
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let program = "# größe\ndef f(x)\n\tx * 2\nf(21)\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{program}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = program.chars().map(|c| c as u8).collect();
    let folder = folder_with(&[]);
    for bytes in [
        format!("\u{feff}{}", program.replace('\n', "\r\n")).into(),
        program.replace('\n', "\r").into(),
        utf16,
        latin1,
    ] {
        std::fs::write(folder.path().join("p.ks"), bytes).unwrap();
        assert_eq!(phasebook(folder.path(), "run p.ks", "").succeeds(), "=> 42\n");
    }
}

#[test]
fn a_closed_pipe_ends_an_endless_program_quietly() {
    let folder = folder_with(&[("p.ks", "while true in putd(1)")]);
    for engine in ENGINES {
        let mut running = command(folder.path());
        let mut child = running
            .args(["run", "p.ks", "-e", engine])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &[][..]));
    }
}

#[test]
fn executables_do_what_run_does() {
    let folder = folder_with(&[("deep.ks", "def f(x) sin(f(x)); putd(1); f(1)")]);
    let own =
        ["samples/mandelbrot.ks", "tests/language/example.ks", "tests/language/traps/division.ks"];
    for program in
        own.map(|name| here().join(name)).into_iter().chain([folder.path().join("deep.ks")])
    {
        let expected = run(command(folder.path()).args(["run", "-e", "tree"]).arg(&program), "");
        for engine in back_ends() {
            run(
                command(folder.path()).args(["build", "-o", engine, "-e", engine]).arg(&program),
                "",
            )
            .succeeds();
            assert_eq!(run(&mut Command::new(folder.path().join(engine)), ""), expected);
        }
    }
}

#[test]
fn build_does_not_overwrite_a_source() {
    let folder = folder_with(&[("p", "1"), ("q.ks", "2")]);
    phasebook(folder.path(), "build p -o ./p", "").ends(2, &["names a program's source"]);
    phasebook(folder.path(), "build p -o q.ks", "").ends(2, &["names a program's source"]);
}

#[test]
fn emit_shows_every_stage() {
    let stages = [
        ("tokens", "keyword `def`"),
        ("ast", "(def f (x) (+ x (* 2 3)))"),
        ("attributed", "(*:float 2:float 3:float)"),
        ("typed", "(fadd x0 (fmul 2.0 3.0))"),
        ("anf", "fmul 2.0, 3.0"),
        ("ssa", "fmul"),
        ("opt", "6.0"),
        ("opt --passes fold,dead-code --steps", "; after fold"),
        ("opt --format svg", "<svg"),
        ("ast --format dot", "digraph"),
        ("bytecode", "6.0"),
        ("bytecode --plain", "3.0"),
        ("asm", "addsd"),
        ("asm --plain", "mulsd"),
        ("sizes", "machine code"),
        #[cfg(feature = "llvm")]
        ("llvm", "alloca double"),
        #[cfg(feature = "llvm")]
        ("llvm-opt", "@rt_show_float(double 7.0"),
    ];
    for (stage, part) in stages {
        phasebook(here(), &format!("emit - --stage {stage}"), "def f(x) x + 2 * 3; f(1)")
            .ends(0, &[part]);
    }
    phasebook(here(), "emit - --stage anf --steps", "1").ends(2, &["--stage opt"]);
}

#[test]
fn bench_measures_each_engine() {
    let json = phasebook(here(), "bench - --format json", "for i = 1, 1000 in sin(i)").succeeds();
    let report: serde_json::Value = serde_json::from_str(&json).unwrap();
    let engines: Vec<_> = report["measurements"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row["engine"].as_str().unwrap())
        .collect();
    assert_eq!(engines[..ENGINES.len()], *ENGINES);
    phasebook(here(), "bench -", "int(1) / 0").ends(1, &["division by zero"]);
}

#[test]
fn without_llvm_a_command_says_how_to_get_it() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let alone = folder.path().join("phasebook");
    std::fs::hard_link(PHASEBOOK, &alone).unwrap();
    for args in [
        "run - -e llvm",
        "emit - -s llvm",
        "build - -o p -e llvm",
        "test - -e llvm",
        "repl -e llvm",
        "bench -e llvm",
    ] {
        run(Command::new(&alone).args(args.split(' ')), "1").ends(3, &["llvm-19-dev"]);
    }
    run(Command::new(&alone).args(["test", "-", "-e", "all"]), "1")
        .ends(0, &["`llvm` is not available"]);
}

#[test]
fn every_command_has_a_summary_and_an_example_and_completes() {
    let help = phasebook(here(), "--help", "").succeeds();
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed
        .map(|line| line.trim().split_once(' ').expect("each command has a summary"))
        .filter(|&(name, _)| name != "help")
        .collect();
    assert!(commands.len() > 15, "{help}");
    let completions = phasebook(here(), "completions bash", "").succeeds();
    for (name, summary) in commands {
        phasebook(here(), &format!("{name} --help"), "")
            .ends(0, &[summary.trim(), "Example", &format!("phasebook {name}")]);
        assert!(completions.contains(name));
    }
}
