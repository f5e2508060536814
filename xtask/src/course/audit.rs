//! Tries the judges' two promises: every right answer gets full marks, and a wrong one does not.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::ensure;
use phasebook_exercises::Exercise;
use serde::Deserialize;
use serde_json::json;

use super::variants::{self, Kind, Variant};
use super::{init, select, write};
use crate::workspace::{self, root};

const MIN_BUGS: usize = 6;

/// Check the judges with planted bugs, other right solutions and trivial answers
#[derive(clap::Args)]
pub struct Audit {
    /// The exercises to audit [default: all]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// On how many seeds each solution is marked
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// One seed
    #[arg(long, conflicts_with = "seeds")]
    quick: bool,
    /// Try cargo-mutants' changes to the references instead, on one seed
    #[arg(long, conflicts_with_all = ["seeds", "quick"])]
    mutants: bool,
    /// Audit this build of the command, instead of making one
    #[arg(long, value_name = "FILE")]
    phasebook: Option<PathBuf>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum Finding {
    AsExpected,
    Unbuilt(String),
    Surprise(String),
}

impl Audit {
    pub fn run(self) -> anyhow::Result<()> {
        let exercises = select(&self.ids)?;
        let phasebook = self.phasebook.map_or_else(workspace::build, Ok)?;
        if self.mutants {
            let unexplained = super::mutants::audit(&phasebook, &exercises)?;
            ensure!(unexplained == 0, "{unexplained} mutants survive without an explanation");
            return Ok(());
        }
        let seeds = if self.quick { 1 } else { self.seeds };
        let mut problems = 0;
        let mut complain = |id: &str, problem: String| {
            eprintln!("{id}: {problem}");
            problems += 1;
        };

        let mut table = tabled::builder::Builder::new();
        table.push_record(["exercise", "bugs caught", "right at full marks", "trivial at 0"]);
        let mut totals = [(0, 0); 3];
        for exercise in &exercises {
            let variants = variants::of(exercise)?;
            let findings = try_all(&phasebook, exercise, &variants, seeds)?;
            for (Variant { name, .. }, finding) in variants.iter().zip(&findings) {
                match finding {
                    Finding::AsExpected => {}
                    Finding::Unbuilt(why) => complain(exercise.id, format!("“{name}”:\n{why}")),
                    Finding::Surprise(why) => complain(exercise.id, format!("“{name}”, {why}")),
                }
            }
            let counts = [Kind::Bug, Kind::Correct, Kind::Trivial].map(|kind| {
                let all = variants.iter().zip(&findings).filter(|(it, _)| it.kind == kind);
                (all.clone().filter(|(_, it)| **it == Finding::AsExpected).count(), all.count())
            });
            if counts[0].1 < MIN_BUGS || counts[1].1 < 2 {
                complain(exercise.id, format!("needs {MIN_BUGS} bugs and another right solution"));
            }
            for (total, count) in totals.iter_mut().zip(counts) {
                *total = (total.0 + count.0, total.1 + count.1);
            }
            table.push_record(row(exercise.id, counts));
        }
        table.push_record(row("**all**", totals));
        println!("{}\n\nSeeds: {seeds}.", table.build().with(tabled::settings::Style::markdown()));

        if let Err(error) = check_warnings(&phasebook, &exercises) {
            complain("starters and references", format!("they must not warn: {error}"));
        }
        ensure!(problems == 0, "the audit found {problems} problems");
        Ok(())
    }
}

fn row(name: &str, counts: [(usize, usize); 3]) -> impl Iterator<Item = String> {
    [name.to_owned()].into_iter().chain(counts.map(|(good, all)| format!("{good} of {all}")))
}

/// Marks each variant. They are left in `target/audit/<id>/`, to be looked at.
pub fn try_all(
    phasebook: &Path,
    exercise: &Exercise,
    variants: &[Variant],
    seeds: u64,
) -> anyhow::Result<Vec<Finding>> {
    let mut trials = Vec::new();
    for (number, variant) in variants.iter().enumerate() {
        let file =
            root().join(format!("target/audit/{}/{number}.{}", exercise.id, exercise.extension));
        write(&file, &variant.source)?;
        let expect = match variant.kind {
            Kind::Correct => "full",
            Kind::Bug => "less",
            Kind::Trivial => "zero",
        };
        trials.push(json!({ "file": file, "expect": expect }));
    }
    let mut input = tempfile::tempfile()?;
    input.write_all(json!(trials).to_string().as_bytes())?;
    input.rewind()?;
    let output = Command::new(phasebook)
        .args(["audit", exercise.id, &format!("--seeds={seeds}")])
        .stdin(input)
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "`{}` could not be marked", exercise.id);
    Ok(serde_json::from_slice(&output.stdout)?)
}

/// Has cargo check the starters, their tests and the references in a real kit.
fn check_warnings(phasebook: &Path, exercises: &[&Exercise]) -> anyhow::Result<()> {
    let kit = root().join("target/audit/kit");
    init(phasebook, &kit, exercises)?;
    let mut library = String::from("#![deny(warnings)]\n");
    for exercise in exercises.iter().filter(|exercise| exercise.extension == "rs") {
        let reference = variants::reference(exercise)?;
        for (prefix, source) in [("starter", exercise.starter), ("reference", &reference)] {
            let module = format!("{prefix}_{}", exercise.module());
            write(&kit.join(format!("src/{module}.rs")), source)?;
            library += &format!("pub mod {module};\n");
        }
    }
    write(&kit.join("src/lib.rs"), &library)?;
    let llvm = exercises.iter().any(|exercise| exercise.id == "llvm").then_some("--features=llvm");
    workspace::run(workspace::cargo("check --quiet --all-targets").args(llvm).current_dir(kit))
}
