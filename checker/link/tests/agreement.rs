//! Machine code against the tree interpreter: by each route, on the emulator and on the real CPU,
//! in memory and as an executable.

#![cfg(all(target_arch = "x86_64", target_os = "linux"))]
#![allow(unsafe_code)]

use std::fs;
use std::process::{Command, Output};

use fastrand::Rng;
use phasebook_core::machine::{Program, Stage};
use phasebook_core::prim::function_symbol;
use phasebook_core::recorder::{Behaviour, record};
use phasebook_core::runtime::Trap;
use phasebook_judge::programs::{Sample, Shape, generate};
use phasebook_link::{Executable, LinkError};
use phasebook_native::{Image, Interrupt, call, symbol_address};
use phasebook_pipeline::front::Front;
use phasebook_pipeline::machine::{Machine, allocate, assemble, compile, select};
use phasebook_pipeline::middle::{Middle, optimise};

fn samples(count: u64) -> impl Iterator<Item = (String, Sample)> {
    let wide = Shape { max_params: 22, ..Shape::SMALL };
    let shapes = [Shape::ARITHMETIC, Shape::SMALL, wide, Shape::SMALL, Shape::LARGE];
    (0..count).zip(shapes.into_iter().cycle()).filter_map(|(seed, shape)| {
        let source = generate(&mut Rng::with_seed(seed), &shape);
        Sample::new(&source).ok().map(|sample| (source, sample))
    })
}

/// Without optimisation, constants reach the selector where the optimiser would have folded them.
fn routes(sample: &Sample) -> [(&'static str, Program); 8] {
    let (machine, optimised) = (Machine::reference(), optimise(&sample.anf));
    let unoptimised = Middle::reference().optimise(&sample.anf, &[]).unwrap();
    let plain = machine.compile_plainly(&sample.anf).unwrap();
    [
        ("selected", select(&optimised)),
        ("selected and scheduled", machine.schedule.schedule(&select(&unoptimised))),
        ("allocated", allocate(&select(&optimised))),
        ("plain and improved", machine.peephole.improve(&plain)),
        ("plain", plain),
        ("fast", compile(&optimised)),
        ("fast, unoptimised", compile(&unoptimised)),
        ("textbook", machine.compile(&optimised).unwrap()),
    ]
}

fn on_cpu(code: &Program, variants: &[String]) -> Behaviour {
    let assembled = assemble(code);
    let image = Image::load(&assembled.image(|symbol| symbol_address(symbol).unwrap())).unwrap();
    let entry = image.address(assembled.span(code.main()).start);
    // SAFETY: our compiler made the code from a well-typed program.
    record(variants, 1, |runtime| unsafe { call(entry, runtime, &Interrupt::default()) }).0
}

fn check_routes(source: &str, sample: &Sample) {
    let variants = &sample.typed.variants;
    for (route, code) in routes(sample) {
        let context = || format!("{route}:\n{source}\n{code}");
        assert_eq!(code.verify(), Ok(()), "{}", context());
        let emulated = code.run(variants, 1 << 28).map(|run| run.behaviour);
        assert_eq!(emulated.as_ref(), Ok(&sample.behaviour), "emulated, {}", context());
        if code.stage == Stage::Final {
            assert_eq!(on_cpu(&code, variants), sample.behaviour, "on the CPU, {}", context());
        }
    }
}

/// `PHASEBOOK_PROGRAMS` asks for a longer run.
#[test]
fn every_route_agrees_with_the_interpreter() {
    let count = std::env::var("PHASEBOOK_PROGRAMS").map_or(600, |count| count.parse().unwrap());
    samples(count).for_each(|(source, sample)| check_routes(&source, &sample));
}

#[test]
fn assembly_reads_back() {
    for (_, sample) in samples(60) {
        for (_, code) in routes(&sample) {
            assert_eq!(code.to_string().parse(), Ok(code));
        }
    }
}

fn run_linked(object: &[u8], code: &Program, variants: &[String], quiet: bool) -> Output {
    let folder = tempfile::tempdir().unwrap();
    let (entry, path) =
        (function_symbol(&code.functions[code.main()].name), folder.path().join("a b"));
    Executable { object, entry: &entry, file: FILE, variants, quiet }.link(&path).unwrap();
    // Through a shell, which tries again if another test's fork still holds the file open.
    let script = r#"for try in 1 2 3 4 5; do "$0"; status=$?; [ $status = 126 ] || break; sleep 0.1; done; exit $status"#;
    Command::new("sh").args(["-c", script]).arg(path).output().unwrap()
}

const FILE: &str = "a \"naïve\" ??/ name\\.ks";

fn assert_prints(output: Output, expected: &Behaviour) {
    let report = expected.end.as_ref().err().map(|trap| trap.report(FILE) + "\n");
    assert_eq!(output.status.code(), Some(report.is_some().into()), "{output:?}");
    assert_eq!(String::from_utf8(output.stderr).unwrap(), report.unwrap_or_default());
    assert_eq!(output.stdout, expected.output);
}

fn through_gnu_as(code: &Program) -> Vec<u8> {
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
        let anf = Front::reference().compile_to_anf(source).unwrap();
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
    let code = compile(&optimise(&Front::reference().compile_to_anf("1").unwrap()));
    let object = &assemble(&code).object_file();
    let executable =
        Executable { object, entry: "ks.absent", file: "a.ks", variants: &[], quiet: false };
    let error = executable.link(old.path()).unwrap_err();
    assert!(matches!(&error, LinkError::Refused(said) if said.contains("ks.absent")), "{error}");
    assert_eq!(fs::read(&old).unwrap(), b"precious");
}
