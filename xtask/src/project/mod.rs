//! Tasks on the project as a whole.

mod bench;
mod dist;
mod fuzz;
pub mod tools;

use std::process::{Command, Stdio};

use crate::workspace::{self, cargo, llvm_feature, root, run};

#[derive(clap::Subcommand)]
pub enum Task {
    /// Build, grade a sample class, and time JIT against interpreter
    Demo,
    /// Install what the tests need, and run them all
    Test,
    /// Run clippy and rustdoc on the code that needs LLVM, too
    Lint,
    Bench(bench::Bench),
    Fuzz(fuzz::Fuzz),
    /// Make a release archive in target/dist
    Dist,
}

impl Task {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Task::Demo => demo(),
            Task::Test => test(),
            Task::Lint => lint(),
            Task::Bench(bench) => bench.run(),
            Task::Fuzz(fuzz) => fuzz.run(),
            Task::Dist => dist::make(),
        }
    }
}

fn demo() -> anyhow::Result<()> {
    let phasebook = workspace::build()?;
    let folder = root().join("target/demo");
    if folder.exists() {
        std::fs::remove_dir_all(&folder)?;
    }
    let (class, exercises) =
        (folder.join("class"), "--exercises=thompson,first-follow,parser,anf,fold");
    run(task("sample-class").arg(&class).args(["--students=5", exercises]))?;

    println!(
        "\nGrading five submissions: right, partly right, blank, not compiling, and running away.\n"
    );
    let mut grade = Command::new(&phasebook);
    run(grade.arg("grade").arg(class).arg("--out").arg(folder.join("results")).arg(exercises))?;

    println!("\nJIT against interpreter.\n");
    run(Command::new(&phasebook).arg("bench"))?;
    println!("\nTo take the course: {0} init my-kit, then {0} serve", phasebook.display());
    Ok(())
}

fn test() -> anyhow::Result<()> {
    tools::install(tools::FOR_TESTS)?;
    run(cargo("test --workspace --no-fail-fast").args(llvm_features()))?;
    // In a test run, criterion runs each benchmark once.
    run(cargo("test --workspace --bench phases").args(llvm_features()).stdout(Stdio::null()))?;

    let phasebook = root().join("target/debug/phasebook");
    run(task("audit --quick --phasebook").arg(&phasebook))?;
    crate::book::test(&phasebook)
}

fn lint() -> anyhow::Result<()> {
    run(cargo("clippy --workspace --all-targets")
        .args(llvm_features())
        .args(["--", "-D", "warnings"]))?;
    run(cargo("doc --workspace --no-deps --lib")
        .args(llvm_features())
        .env("RUSTDOCFLAGS", "-D warnings"))
}

fn llvm_features() -> impl Iterator<Item = String> {
    ["phasebook", "phasebook-benches"].into_iter().filter_map(llvm_feature)
}

/// Another task of this program. Cargo may have replaced its file meanwhile, so it is found by name.
fn task(words: &str) -> Command {
    let mut command = Command::new(root().join("target/debug/xtask"));
    command.args(words.split(' '));
    command
}
