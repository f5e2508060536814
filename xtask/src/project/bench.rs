use std::process::Command;

use anyhow::ensure;

use super::tools;
use crate::workspace::{self, cargo, llvm_feature, root, run};

/// Run the criterion benchmarks, or set Phasebook beside other tools
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ./x bench --quick\n  ./x bench '^parser/'\n  ./x bench --peers -- --only engines --rounds 3"
)]
pub struct Bench {
    /// Run only the benchmarks whose names match this regular expression
    filter: Option<String>,
    /// Take fewer samples, so that all run in a few minutes
    #[arg(long)]
    quick: bool,
    /// Compare with flex, bison, regex-automata, clang, Lua, LuaJIT, CPython, turnt and lit
    #[arg(long, conflicts_with_all = ["filter", "quick", "save"])]
    peers: bool,
    /// Time the engines, and save the run that the book's charts are made from
    #[arg(long, conflicts_with_all = ["filter", "quick"])]
    save: bool,
    /// Passed on to criterion, or to the comparison with peers
    #[arg(last = true)]
    rest: Vec<String>,
}

impl Bench {
    pub fn run(self) -> anyhow::Result<()> {
        if self.save {
            return save();
        } else if self.peers {
            return peers(&self.rest);
        }
        let quick = "--warm-up-time=0.02 --measurement-time=0.1 --sample-size=10 --nresamples=2000"
            .split(' ')
            .filter(|_| self.quick);
        let mut bench = cargo("bench --package phasebook-benches --bench phases");
        run(bench
            .args(llvm_feature("phasebook-benches"))
            .arg("--")
            .args(quick)
            .args(self.filter)
            .args(self.rest))
    }
}

fn peers(args: &[String]) -> anyhow::Result<()> {
    tools::install(tools::FOR_PEERS)?;
    let python_tools = root().join("target/python-tools");
    if !python_tools.join("bin/lit").exists() {
        run(Command::new("python3").args(["-m", "venv"]).arg(&python_tools))?;
        run(
            Command::new(python_tools.join("bin/pip")).args(["install", "--quiet", "turnt", "lit"])
        )?;
    }
    let path = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths(
        [python_tools.join("bin")].into_iter().chain(std::env::split_paths(&path)),
    )?;
    let phasebook = workspace::build()?;
    run(cargo("build --release --package phasebook-benches --bin peers")
        .args(llvm_feature("phasebook-benches")))?;
    println!("Machine: {}\n", machine());
    run(Command::new(phasebook.with_file_name("peers"))
        .arg(&phasebook)
        .args(args)
        .env("PATH", path))
}

fn save() -> anyhow::Result<()> {
    let output = Command::new(workspace::build()?).args(["bench", "--format", "json"]).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut saved: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    saved["machine"] = machine().into();
    saved["command"] = "phasebook bench".into();
    Ok(std::fs::write(root().join("chapters/book/measurements.json"), format!("{saved:#}\n"))?)
}

fn machine() -> String {
    let cpu_info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = cpu_info
        .lines()
        .find_map(|line| Some(line.strip_prefix("model name")?.split_once(": ")?.1));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    format!("{}, {cores} cores, {}", model.unwrap_or(std::env::consts::ARCH), std::env::consts::OS)
}
