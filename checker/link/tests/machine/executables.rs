//! Stand-alone executables.

use std::assert_matches;
use std::fs;
use std::process::{Command, Output};

use phasebook_core::machine::Program;
use phasebook_core::prim::function_symbol;
use phasebook_core::recorder::Behaviour;
use phasebook_core::runtime::Trap;
use phasebook_link::{Executable, LinkError};
use phasebook_pipeline::machine::{Machine, assemble, compile};
use phasebook_pipeline::middle::optimise;

use crate::{on_cpu, samples, to_anf};

const FILE: &str = "a \"naïve\" ??/ name\\.ks";

pub fn run_linked(object: &[u8], code: &Program, variants: &[String], quiet: bool) -> Output {
    let folder = tempfile::tempdir().unwrap();
    let (entry, path) =
        (function_symbol(&code.functions[code.main()].name), folder.path().join("a b"));
    Executable { object, entry: &entry, file: FILE, variants, quiet }.link(&path).unwrap();
    // Through a shell, which tries again if another test's fork still holds the file open.
    let script = r#"for try in 1 2 3 4 5; do "$0"; status=$?; [ $status = 126 ] || break; sleep 0.1; done; exit $status"#;
    Command::new("sh").args(["-c", script]).arg(path).output().unwrap()
}

pub fn assert_prints(output: Output, expected: &Behaviour) {
    let report = expected.end.as_ref().err().map(|trap| trap.report(FILE) + "\n");
    assert_eq!(output.status.code(), Some(report.is_some().into()), "{output:?}");
    assert_eq!(String::from_utf8(output.stderr).unwrap(), report.unwrap_or_default());
    assert_eq!(output.stdout, expected.output);
}

pub fn through_gnu_as(code: &Program) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("code.s"), code.to_string()).unwrap();
    let mut assembler = Command::new("as");
    let said =
        assembler.args(["--fatal-warnings", "code.s"]).current_dir(&folder).output().unwrap();
    assert!(said.status.success(), "{}\n{code}", String::from_utf8_lossy(&said.stderr));
    fs::read(folder.path().join("a.out")).unwrap()
}

#[test]
fn executables_agree_whether_we_or_gnu_as_assemble_them() {
    for (_, sample) in samples(50).skip(4).step_by(5) {
        let plain = Machine::reference().compile_plainly(&sample.anf).unwrap();
        for code in [plain, compile(&optimise(&sample.anf))] {
            for object in [assemble(&code).object_file(), through_gnu_as(&code)] {
                let output = run_linked(&object, &code, &sample.typed.variants, false);
                assert_prints(output, &sample.behaviour);
            }
        }
    }
}

#[test]
fn an_overflow_is_a_run_time_error_after_the_output_so_far() {
    let huge_frame =
        format!("def f(x) {} + f(x + 1); putd(1); f(0)", vec!["sin(x)"; 400].join(" + "));
    let sources = [
        "def f(x) sin(f(x + 1)); putd(1); f(0)",
        "def f(x) assert(true) + sin(f(x + 1)); putd(1); f(0)",
        &huge_frame,
    ];
    for source in sources {
        let anf = to_anf(source);
        let code = match source == huge_frame {
            true => Machine::reference().compile_plainly(&anf).unwrap(),
            false => compile(&optimise(&anf)),
        };
        let expected = Behaviour { output: "1\n".into(), end: Err(Trap::StackOverflow) };
        assert_prints(run_linked(&assemble(&code).object_file(), &code, &[], true), &expected);
        assert_eq!(on_cpu(&code, &[]).end, expected.end);
    }
}

#[test]
fn a_failed_link_says_why_and_keeps_the_old_file() {
    let old = tempfile::NamedTempFile::new().unwrap();
    fs::write(&old, "precious").unwrap();
    let code = compile(&optimise(&to_anf("1")));
    let object = &assemble(&code).object_file();
    let executable =
        Executable { object, entry: "ks.absent", file: "a.ks", variants: &[], quiet: false };
    let error = executable.link(old.path()).unwrap_err();
    assert_matches!(&error, LinkError::Refused(said) if said.contains("ks.absent"));
    assert_eq!(fs::read(&old).unwrap(), b"precious");
}
