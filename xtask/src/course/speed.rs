//! The checker's speed, against what one would do with cargo.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::ensure;
use phasebook_exercises::Exercise;

use super::{SampleClass, init, select, solved_kit, variants, write};
use crate::workspace;

const ONE: &str = "first-follow";

/// One from each part of the course.
const EDITED: [&str; 5] = ["subset", "first-follow", "types", "ssa", "regalloc"];

const SAVES: usize = 5;

/// Time `check` against `cargo test`, and `grade` against fresh cargo builds
#[derive(clap::Args)]
pub struct Speed {
    /// The size of the class that has one exercise
    #[arg(long, value_name = "N", default_value_t = 200)]
    students: usize,
    /// The size of the class that has every exercise
    #[arg(long, value_name = "N", default_value_t = 10)]
    students_on_all: usize,
    /// Also grade a class of ten times --students
    #[arg(long)]
    tenfold: bool,
    /// Time this build of the command, instead of making one
    #[arg(long, value_name = "FILE")]
    phasebook: Option<PathBuf>,
}

struct Bench {
    phasebook: PathBuf,
    folder: tempfile::TempDir,
    table: tabled::builder::Builder,
}

/// What grading one class took.
struct Graded {
    students: usize,
    first: f64,
    /// A second run on the same class.
    again: f64,
    peak_kib: u64,
}

impl Speed {
    pub fn run(self) -> anyhow::Result<()> {
        let phasebook = self.phasebook.map_or_else(workspace::build, Ok)?.canonicalize()?;
        // The libraries are built once per machine, which is not what is being timed.
        seconds(Command::new(&phasebook).arg("doctor"))?;
        let mut bench =
            Bench { phasebook, folder: tempfile::tempdir()?, table: Default::default() };
        bench.table.push_record(["job", "phasebook", "against", "", "ratio"]);

        let (whole, small) = (bench.folder.path().join("whole"), bench.folder.path().join("small"));
        let one = select(&[ONE.into()])?;
        solved_kit(&bench.phasebook, &whole)?;
        init(&bench.phasebook, &small, &one)?;
        write(&small.join(one[0].path()), &variants::reference(one[0])?)?;
        let (fresh_whole, fresh_small) = (fresh_build(&whole)?, fresh_build(&small)?);

        for exercise in select(&EDITED.map(String::from))? {
            bench.save_to_verdict(exercise)?;
        }
        let one = bench.grade(self.students, &[ONE.into()])?;
        bench.class_rows(&format!("grade {} students on {ONE}", self.students), &one, fresh_small);
        if self.tenfold {
            let tenfold = bench.grade(10 * self.students, &[ONE.into()])?.first;
            let expected = 10.0 * one.first;
            bench.row("grade ten times as many", tenfold, "ten times the first run", expected);
        }
        let all = bench.grade(self.students_on_all, &[])?;
        let job = format!("grade {} students on everything", self.students_on_all);
        bench.class_rows(&job, &all, fresh_whole);
        println!("{}", bench.table.build().with(tabled::settings::Style::markdown()));
        let [one, all] = [one, all].map(|class| class.peak_kib / 1024);
        println!("\nThe grader's own peak memory: {one} MiB on {ONE}, {all} MiB on everything.");
        Ok(())
    }
}

impl Bench {
    /// The median of several saves, each of which changes a function's body. The kit is as a learner
    /// has it by then: solved up to this exercise, and with the tests that the starters bring.
    fn save_to_verdict(&mut self, exercise: &Exercise) -> anyhow::Result<()> {
        let kit = &self.folder.path().join("learner");
        if !kit.exists() {
            init(&self.phasebook, kit, &[])?;
        }
        for earlier in phasebook_exercises::all().iter().take_while(|it| it.id != exercise.id) {
            write(&kit.join(earlier.path()), &with_tests(earlier)?)?;
        }
        let reference = with_tests(exercise)?;
        let method = reference.find(&format!("for {} {{", exercise.type_name()));
        let body = method.and_then(|at| Some(at + reference[at..].find("fn ")?));
        let body = body.and_then(|at| Some(at + reference[at..].find("{\n")? + 1));
        let (before, after) = reference.split_at(body.expect("a reference has its method"));
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for save in 0..=SAVES {
            let edited = format!("{before} std::hint::black_box({save}); {after}");
            write(&kit.join(exercise.path()), &edited)?;
            ours.push(seconds(
                Command::new(&self.phasebook).args(["check", exercise.id]).current_dir(kit),
            )?);
            theirs.push(seconds(cargo(kit, "test").arg(format!("{}::", exercise.module())))?);
        }
        // The first save warms both up.
        let median =
            |times: &mut [f64]| *times[1..].select_nth_unstable_by(SAVES / 2, f64::total_cmp).1;
        let job = format!("check {} after a save", exercise.id);
        self.row(&job, median(&mut ours), "cargo test", median(&mut theirs));
        Ok(())
    }

    fn grade(&self, students: usize, exercises: &[String]) -> anyhow::Result<Graded> {
        let scratch = tempfile::tempdir_in(&self.folder)?;
        let folder = scratch.path().join("class");
        SampleClass { folder, students, exercises: exercises.into() }.run()?;
        let mut grade = Command::new(&self.phasebook);
        grade.args(["grade", "class", "--out", "marks"]).current_dir(&scratch);
        grade.args(exercises.iter().map(|id| format!("--exercises={id}")));
        let start = Instant::now();
        let peak_kib = peak_memory(&mut grade)?;
        let first = start.elapsed().as_secs_f64();
        Ok(Graded { students, first, again: seconds(&mut grade)?, peak_kib })
    }

    fn class_rows(&mut self, job: &str, class: &Graded, fresh_build: f64) {
        let each = class.first / class.students as f64;
        self.row(&format!("{job}, each"), each, "fresh cargo build", fresh_build);
        self.row(&format!("{job}, unchanged"), class.again, "the first run", class.first);
    }

    fn row(&mut self, job: &str, ours: f64, peer: &str, theirs: f64) {
        let [ours, theirs, ratio] =
            [format!("{ours:.2} s"), format!("{theirs:.2} s"), format!("{:.1}×", theirs / ours)];
        self.table.push_record([job, &ours, peer, &theirs, &ratio]);
    }
}

/// The reference with its starter's tests, which see the starter's imports.
fn with_tests(exercise: &Exercise) -> anyhow::Result<String> {
    let reference = variants::reference(exercise)?;
    let Some((code, tests)) = exercise.starter.split_once("#[cfg(test)]") else {
        return Ok(reference);
    };
    let statements = code.split("\nuse ").skip(1).filter_map(|rest| rest.split_once(';'));
    let imports: String = statements.map(|(path, _)| format!("use {path};\n")).collect();
    let solution = exercise.type_name();
    Ok(format!(
        "{reference}#[cfg(test)] #[allow(unused)] mod given {{ {imports} use super::{solution}; {tests} }}"
    ))
}

/// The median of three. Downloading is not timed. The build has all the processors, as `grade` does.
fn fresh_build(kit: &Path) -> anyhow::Result<f64> {
    seconds(&mut cargo(kit, "fetch"))?;
    let mut times = [0.0; 3];
    for time in &mut times {
        seconds(&mut cargo(kit, "clean"))?;
        *time = seconds(&mut cargo(kit, "build --offline"))?;
    }
    Ok(*times.select_nth_unstable_by(1, f64::total_cmp).1)
}

/// Cargo as a student has it, whatever this checkout is built with.
fn cargo(kit: &Path, words: &str) -> Command {
    let mut cargo = Command::new("cargo");
    cargo.args(words.split(' '));
    // Not an empty wrapper, with which cargo would ask rustc for its version at every call.
    cargo.current_dir(kit).env_remove("RUSTC_WRAPPER").env("CARGO_TARGET_DIR", "target");
    cargo
}

fn seconds(command: &mut Command) -> anyhow::Result<f64> {
    let start = Instant::now();
    let output = command.stdin(Stdio::null()).output()?;
    let said = [output.stdout, output.stderr].concat();
    ensure!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&said));
    Ok(start.elapsed().as_secs_f64())
}

/// Runs `command`, and watches its peak in KiB. What `wait` reports would include its children's.
fn peak_memory(command: &mut Command) -> anyhow::Result<u64> {
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).spawn()?;
    let (status_file, mut peak) = (format!("/proc/{}/status", child.id()), 0);
    while child.try_wait()?.is_none() {
        let status = std::fs::read_to_string(&status_file)?;
        let line = status.lines().find_map(|line| line.strip_circumfix("VmHWM:", "kB"));
        peak = line.map_or(Ok(peak), |kib| kib.trim().parse())?;
        std::thread::sleep(Duration::from_millis(20));
    }
    ensure!(child.wait()?.success(), "{command:?} failed");
    Ok(peak)
}
