//! How each phase's work grows with its input. The work is counted in instructions, by callgrind,
//! so neither the caches nor other processes can pass for growth, or hide it.

use std::path::Path;

use anyhow::Context;
use phasebook_draw::table::Table;

use super::{command, run_once};
use crate::phases::{Amount, MEASURED, Phase, WORKLOADS, Workload};

/// Makes this program call [`walk`].
pub const SUBCOMMAND: &str = "walk";

struct Count {
    phase: String,
    per_element: f64,
}

pub fn run() -> anyhow::Result<String> {
    let mut table = Table::new(["input", "phases", "sizes", "first step", "second step"]);
    for workload in &WORKLOADS {
        let [small, medium, large] = workload.sizes.map(|size| count(workload, size));
        let (small, medium, large) = (small?, medium?, large?);
        table.row([
            workload.name.to_owned(),
            small.len().to_string(),
            workload.sizes.map(|size| size.to_string()).join(", "),
            greatest_growth(&small, &medium),
            greatest_growth(&medium, &large),
        ]);
    }
    Ok(format!("### Greatest growth in instructions for each element\n\n{}", table.markdown()))
}

fn greatest_growth(before: &[Count], after: &[Count]) -> String {
    let growths =
        before.iter().zip(after).map(|(old, new)| (new.per_element / old.per_element, &new.phase));
    let (growth, phase) = growths.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are phases");
    format!("{growth:.2}x, {phase}")
}

/// Runs each phase once, and prints its amount of input and its name.
pub fn walk(workload: &str, size: usize) -> anyhow::Result<()> {
    let workload = WORKLOADS.iter().find(|it| it.name == workload).context("no such input")?;
    (workload.each_phase)(size, &mut |Phase { name, amount, timed }| {
        let (Amount::Bytes(amount) | Amount::Elements(amount)) = amount;
        println!("{amount} {name}");
        timed();
    });
    Ok(())
}

fn count(workload: &Workload, size: usize) -> anyhow::Result<Vec<Count>> {
    let folder = tempfile::tempdir()?;
    let mut callgrind = command(
        "valgrind --quiet --tool=callgrind --callgrind-out-file=counts",
        [format!("--zero-before={MEASURED}"), format!("--dump-after={MEASURED}")],
    );
    callgrind.arg(std::env::current_exe()?).args([SUBCOMMAND, workload.name, &size.to_string()]);
    let phases = run_once(callgrind.current_dir(&folder))?.answer;
    let read = |(number, line): (usize, &str)| {
        let (amount, phase) = line.split_once(' ').context("a phase has no name")?;
        let total = total_in(&folder.path().join(format!("counts.{number}")))?;
        Ok(Count { phase: phase.into(), per_element: total / amount.parse::<f64>()? })
    };
    (1..).zip(phases.lines()).map(read).collect()
}

fn total_in(dump: &Path) -> anyhow::Result<f64> {
    let text = std::fs::read_to_string(dump).context("callgrind did not see a phase run")?;
    let total = text.lines().find_map(|line| line.strip_prefix("totals: "));
    Ok(total.context("callgrind gave no total")?.parse()?)
}
