//! cargo-mutants' changes to the references, with the judges as the only tests.
//!
//! cargo-mutants only lists the changes. Each is then built as a student's file would be, which
//! takes a fraction of the time that a cargo build does.

use std::path::Path;

use anyhow::{Context, ensure};
use phasebook_exercises::Exercise;
use serde::Deserialize;

use super::audit::{Finding, try_all};
use super::variants::{self, Kind, Variant};
use crate::workspace;

#[derive(Deserialize)]
struct Mutant {
    /// Its place, a colon and a space, and what it changes.
    name: String,
    span: Span,
    replacement: String,
}

#[derive(Deserialize)]
struct Span {
    start: Place,
    end: Place,
}

/// Both count from 1, and a column is a character.
#[derive(Deserialize)]
struct Place {
    line: usize,
    column: usize,
}

/// Prints the share of mutants caught and each survivor. Returns how many have no explanation.
pub fn audit(phasebook: &Path, exercises: &[&Exercise]) -> anyhow::Result<usize> {
    let mut table = tabled::builder::Builder::new();
    table.push_record(["exercise", "mutants that build", "caught", "explained", "unexplained"]);
    let (mut totals, mut explanations) = ([0; 4], String::new());
    for exercise in exercises.iter().filter(|exercise| exercise.extension == "rs") {
        let (reference, mutants) = (variants::reference(exercise)?, list(exercise)?);
        let variants: Vec<_> = mutants.iter().map(|mutant| mutant.apply(&reference)).collect();
        let known = variants::patches(exercise)?.survivor;
        let [mut caught, mut explained, mut unexplained] = [0; 3];
        for (mutant, finding) in mutants.iter().zip(try_all(phasebook, exercise, &variants, 1)?) {
            let (id, change) = (exercise.id, mutant.change());
            let line = reference.lines().nth(mutant.span.start.line - 1).unwrap_or_default().trim();
            match (finding, known.iter().find(|it| it.mutant == change && line.contains(&it.line)))
            {
                (Finding::Unbuilt(_), _) => {}
                (Finding::AsExpected, _) => caught += 1,
                (Finding::Surprise(_), Some(survivor)) => {
                    explained += 1;
                    explanations += &format!("- `{id}`, `{change}`: {}\n", survivor.why);
                }
                (Finding::Surprise(_), None) => {
                    unexplained += 1;
                    eprintln!(
                        "# {id}\n[[survivor]]\nmutant = {change:?}\nline = '''{line}'''\nwhy = \"\""
                    );
                }
            }
        }
        let counts = [caught + explained + unexplained, caught, explained, unexplained];
        totals = std::array::from_fn(|column| totals[column] + counts[column]);
        table.push_record(
            [exercise.id.to_owned()].into_iter().chain(counts.map(|it| it.to_string())),
        );
    }
    table.push_record(["**all**".to_owned()].into_iter().chain(totals.map(|it| it.to_string())));
    println!("{}\n\n{explanations}", table.build().with(tabled::settings::Style::markdown()));
    Ok(totals[3])
}

fn list(exercise: &Exercise) -> anyhow::Result<Vec<Mutant>> {
    let mut command = workspace::cargo("mutants --list --json --workspace --file");
    let output = command.arg(&exercise.solution).output()?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{complaint}\nThis needs `cargo install cargo-mutants`.");
    serde_json::from_slice(&output.stdout).context("cargo-mutants' list is unreadable")
}

impl Mutant {
    fn change(&self) -> &str {
        self.name.split_once(": ").map_or(&self.name, |(_, change)| change)
    }

    fn apply(&self, reference: &str) -> Variant {
        let offset = |Place { line, column }: &Place| {
            let start: usize = reference.split_inclusive('\n').take(line - 1).map(str::len).sum();
            start + reference[start..].chars().take(column - 1).map(char::len_utf8).sum::<usize>()
        };
        let mut source = reference.to_owned();
        source.replace_range(offset(&self.span.start)..offset(&self.span.end), &self.replacement);
        Variant { kind: Kind::Bug, name: self.name.clone(), source }
    }
}
