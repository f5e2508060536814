//! The sandbox, tried with shell scripts. The checker's own tests try it with Rust submissions.

use std::assert_matches;
use std::path::Path;
use std::time::Duration;

use phasebook_sandbox::{Allowance, Confinement, Ending, Exchange, Job, Process, Role};

#[test]
fn the_canary_passes_only_when_confined() {
    Confinement::best().probe(&[]).unwrap();
    let leak = Confinement::LimitsOnly.probe(&[]).unwrap_err();
    assert!(leak.to_string().contains("can read"), "{leak}");
}

#[test]
fn the_canary_finds_a_secret_among_the_libraries() {
    let leak = Confinement::best().probe(&[Path::new("/usr/lib")]).unwrap_err();
    assert_eq!(leak.to_string(), "a confined process can read /usr/lib");
}

#[test]
fn a_separate_user_needs_root() {
    let is_root = rustix::process::geteuid().is_root();
    assert_eq!(Confinement::SeparateUser.probe(&[]).is_ok(), is_root);
}

#[test]
fn lines_are_apart_from_what_is_printed() {
    let exchange = run(Role::Interpreter, r#"read word; echo out; echo err >&2; echo "$word" >&3"#);
    assert_eq!(exchange.ending, Ending::Line(b"hello".into()));
    assert_eq!(exchange.printed, "out\nerr\n");
}

#[test]
fn only_a_compiler_writes() {
    let write = "echo x > file && echo written >&3";
    assert_eq!(run(Role::Compiler, write).ending, Ending::Line(b"written".into()));
    assert_matches!(run(Role::Interpreter, write).ending, Ending::Exited(_));
}

#[test]
fn working_and_sleeping_both_use_up_time() {
    assert_eq!(run(Role::Interpreter, "while :; do :; done").ending, Ending::OutOfTime);
    assert_eq!(run(Role::Interpreter, "read one; read never").ending, Ending::OutOfTime);
}

#[test]
fn a_flood_is_cut_short() {
    let exchange = run(Role::Interpreter, "while :; do echo 0123456789; done");
    assert_eq!(exchange.ending, Ending::TooMuchOutput);
    assert!(exchange.printed.len() < 200 && exchange.printed.contains("bytes left out"));
    let endless_line = run(Role::Interpreter, "while :; do printf 0123456789 >&3; done");
    assert_eq!(endless_line.ending, Ending::TooMuchOutput);
}

#[test]
fn a_stray_child_neither_delays_the_end_nor_survives_it() {
    let exchange = run(Role::Compiler, "/bin/sleep 1000 & echo $!");
    assert_matches!(exchange.ending, Ending::Exited(status) if status.success());
    assert!(!Path::new("/proc").join(exchange.printed.trim()).exists());
}

#[test]
fn a_program_that_is_still_open_for_writing_is_waited_for() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("sh");
    std::fs::copy("/bin/sh", &program).unwrap();
    let writer = std::fs::File::options().append(true).open(&program).unwrap();
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(200));
        drop(writer);
    });
    assert_eq!(run_with(&program, Role::Compiler, "echo ran").printed, "ran\n");
}

fn run(role: Role, script: &str) -> Exchange {
    run_with("/bin/sh".as_ref(), role, script)
}

fn run_with(shell: &Path, role: Role, script: &str) -> Exchange {
    let folder = tempfile::tempdir().unwrap();
    let job = Job {
        role,
        program: shell.into(),
        args: vec!["-c".into(), script.into()],
        env: Vec::new(),
        folder: folder.path().to_owned(),
        reads: Vec::new(),
        memory_bytes: 64 << 20,
    };
    let time = Duration::from_millis(400);
    let allowance = Allowance { time, line_bytes: 1000, printed_bytes: 1000, kept_bytes: 100 };
    Process::start(&job, Confinement::best()).unwrap().exchange(b"hello\n", &allowance).unwrap()
}
