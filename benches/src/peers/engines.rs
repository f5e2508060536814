//! The engines against clang, Lua, LuaJIT and CPython.

use std::path::Path;

use anyhow::anyhow;
use phasebook_core::recorder::record;
use phasebook_draw::table::Table;
use phasebook_engine::{Engine, Loaded};

use super::{Lap, Race, Timing, command, geometric_mean, run_once};
use crate::phases::time;
use crate::{compiler, programs};

/// Each pair is ours and a peer, or the other way round, so that the ratio is above 1.
const RATIOS: [(&str, &str); 8] = [
    ("lua", "vm"),
    ("luajit -joff", "vm"),
    ("python", "vm"),
    ("luajit", "x86"),
    ("x86", "clang"),
    ("llvm, run only", "clang"),
    ("llvm", "clang"),
    ("llvm, compile only", "x86, compile only"),
];

/// "Programs that run for 0.1 s or more" are judged by the peer's time.
const LONG_RUN_SECONDS: f64 = 0.1;

pub fn run(
    phasebook: &Path,
    set: &str,
    rounds: usize,
    with_python: bool,
) -> anyhow::Result<String> {
    let mut results = Vec::new();
    for file in programs::set(set) {
        eprintln!("{}", programs::name(&file));
        let mut timings = race(phasebook, &file, rounds, with_python)?;
        timings.extend(compile_times(&programs::read(&file), rounds)?);
        results.push((programs::name(&file), timings));
    }
    Ok(format!(
        "### Engines, on the {set} set\n\n{}\n{}",
        times(&results).markdown(),
        ratios(&results).markdown()
    ))
}

fn race(
    phasebook: &Path,
    file: &Path,
    rounds: usize,
    with_python: bool,
) -> anyhow::Result<Vec<Timing>> {
    let folder = tempfile::tempdir()?;
    let (native, for_luajit) = (folder.path().join("native"), folder.path().join("program.lua"));
    let [c, lua, python] = ["c", "lua", "py"].map(|extension| file.with_extension(extension));
    run_once(command("clang-19 -O2 -lm -o", [&native, &c]).current_dir(folder.path()))?;
    // LuaJIT has no `//`.
    let floored = programs::read(&lua).replace("--[[floor]]", "floor").replace("//", "/");
    std::fs::write(&for_luajit, format!("local floor = math.floor\n{floored}"))?;

    let ours = |engine: &str| {
        let mut run = std::process::Command::new(phasebook);
        run.args(["run", "--quiet", "--engine", engine]).arg(file);
        run
    };
    let mut race = Race::default()
        .process("clang", std::process::Command::new(&native))
        .enter("llvm, run only", || llvm_run_only(&programs::read(file)))
        .process("llvm", ours("llvm"))
        .process("x86", ours("x86"))
        .process("luajit", command("luajit", [&for_luajit]))
        .process("vm", ours("vm"))
        .process("luajit -joff", command("luajit -joff", [&for_luajit]))
        .process("lua", command("lua5.4", [&lua]));
    if with_python && python.exists() {
        race = race.process("python", command("python3", [&python]));
    }
    race.run(rounds)
}

fn llvm_run_only(source: &str) -> anyhow::Result<Lap> {
    let compiler = compiler();
    let run = |loaded: &Loaded| {
        let mut output = Vec::new();
        let seconds = time(|| {
            output = record(&[], 1, |runtime| loaded.call(loaded.program.main(), runtime)).0.output
        })
        .as_secs_f64();
        let printed = String::from_utf8_lossy(&output);
        Lap {
            seconds,
            peak_bytes: 0,
            answer: printed.split_inclusive('\n').filter(|line| !line.starts_with("=>")).collect(),
        }
    };
    compiler.load(Engine::Llvm, &compiler.compile(source)?, run).map_err(|failure| anyhow!(failure))
}

/// From text to code in memory, in a warm process.
fn compile_times(source: &str, rounds: usize) -> anyhow::Result<Vec<Timing>> {
    let lap = |engine| {
        let compiler = compiler();
        move || {
            let compile = || compiler.load(engine, &compiler.compile(source)?, |_| ());
            compile()?;
            Ok(Lap { seconds: time(compile).as_secs_f64(), peak_bytes: 0, answer: String::new() })
        }
    };
    Race::default()
        .enter("x86, compile only", lap(Engine::X86))
        .enter("llvm, compile only", lap(Engine::Llvm))
        .run(rounds)
}

type Results = [(String, Vec<Timing>)];

fn times(results: &Results) -> Table {
    let contestants = &results[0].1;
    let header =
        std::iter::once("median, ms").chain(contestants.iter().map(|timing| timing.name.as_str()));
    let mut table = Table::new(header).align_right(1..=contestants.len());
    for (program, timings) in results {
        let milliseconds = timings.iter().map(|timing| timing.median() * 1e3);
        table.row(
            std::iter::once(program.clone())
                .chain(milliseconds.map(|ms| format!("{ms:.*}", if ms < 10.0 { 2 } else { 0 }))),
        );
    }
    let peak = |column: usize| {
        results
            .iter()
            .map(|(_, timings)| timings[column].peak_bytes)
            .max()
            .filter(|&bytes| bytes > 0)
    };
    let peaks = (0..contestants.len())
        .map(|column| peak(column).map_or_default(|bytes| format!("{:.0}", bytes as f64 / 1e6)));
    table.row(std::iter::once("peak memory, MB".to_owned()).chain(peaks));
    table
}

fn ratios(results: &Results) -> Table {
    let mut table = Table::new([
        "time of",
        "over",
        "programs",
        "geometric mean (least and greatest round)",
        "least and greatest program",
    ]);
    let mut add = |slower: &str, faster: &str, label: String, floor: f64| {
        let pair = |(_, timings): &(_, Vec<Timing>)| {
            let find = |name| timings.iter().find(|timing| timing.name == name).cloned();
            find(slower).zip(find(faster)).filter(|(slower, _)| slower.median() >= floor)
        };
        let pairs: Vec<_> = results.iter().filter_map(pair).collect();
        let Some((first, _)) = pairs.first() else { return };
        let mean_of = |side: fn(&(Timing, Timing)) -> &Timing| {
            let round = |round| geometric_mean(pairs.iter().map(|pair| side(pair).seconds[round]));
            Timing { seconds: (0..first.seconds.len()).map(round).collect(), ..first.clone() }
        };
        let each = || pairs.iter().map(|(slower, faster)| slower.ratios(faster)[1]);
        let extremes =
            format!("{:.2}x, {:.2}x", each().fold(f64::MAX, f64::min), each().fold(0.0, f64::max));
        table.row([
            label,
            faster.to_owned(),
            pairs.len().to_string(),
            mean_of(|pair| &pair.0).ratio_text(&mean_of(|pair| &pair.1)),
            extremes,
        ]);
    };
    for (slower, faster) in RATIOS {
        add(slower, faster, slower.to_owned(), 0.0);
    }
    add(
        "luajit",
        "x86",
        format!("luajit, where it takes {LONG_RUN_SECONDS} s or more"),
        LONG_RUN_SECONDS,
    );
    table
}
