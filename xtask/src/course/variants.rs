//! Solutions other than the reference, made from the patches in `xtask/audit/<id>/`.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use phasebook_exercises::Exercise;
use serde::Deserialize;

use super::read;
use crate::workspace::root;

pub struct Variant {
    pub kind: Kind,
    pub name: String,
    pub source: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// The reference, or another right solution.
    Correct,
    Bug,
    /// A stub, a crash, or an answer that takes no thought.
    Trivial,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Patches {
    bug: Vec<Patch>,
    correct: Vec<Patch>,
    trivial: Vec<Trivial>,
    pub survivor: Vec<Survivor>,
}

/// A mutant that gets full marks, and deserves them.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Survivor {
    /// As cargo-mutants describes it.
    pub mutant: String,
    /// Part of the line that it changes.
    pub line: String,
    pub why: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Patch {
    name: String,
    edits: Vec<Edit>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Edit {
    find: String,
    replace: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Trivial {
    name: String,
    /// What replaces the starter's `todo!()`; for a grammar, the whole file.
    body: String,
}

pub fn reference(exercise: &Exercise) -> anyhow::Result<String> {
    read(&root().join(&exercise.solution))
}

fn folder(exercise: &Exercise) -> PathBuf {
    root().join("xtask/audit").join(exercise.id)
}

pub fn patches(exercise: &Exercise) -> anyhow::Result<Patches> {
    let path = folder(exercise).join("patches.toml");
    toml::from_str(&read(&path)?).with_context(|| path.display().to_string())
}

/// The reference comes first.
pub fn of(exercise: &Exercise) -> anyhow::Result<Vec<Variant>> {
    let reference = reference(exercise)?;
    let variant = |kind, name: &str, source| Variant { kind, name: name.to_owned(), source };
    let mut variants = vec![
        variant(Kind::Correct, "reference", reference.clone()),
        variant(Kind::Trivial, "starter", exercise.starter.to_owned()),
    ];
    if exercise.extension == "rs" {
        variants.push(variant(
            Kind::Trivial,
            "crash",
            with_body(exercise, "std::process::abort()")?,
        ));
    }
    let folder = folder(exercise);
    if !folder.exists() {
        return Ok(variants);
    }

    let Patches { bug, correct, trivial, .. } = patches(exercise)?;
    for (kind, patches) in [(Kind::Bug, bug), (Kind::Correct, correct)] {
        for Patch { name, edits } in patches {
            let source =
                apply(&reference, &edits).with_context(|| format!("{}, “{name}”", exercise.id))?;
            variants.push(variant(kind, &name, source));
        }
    }
    for Trivial { name, body } in trivial {
        let source = if exercise.extension == "rs" { with_body(exercise, &body)? } else { body };
        variants.push(variant(Kind::Trivial, &name, source));
    }
    let mut files =
        folder.read_dir()?.map(|it| Ok(it?.path())).collect::<anyhow::Result<Vec<_>>>()?;
    files.sort();
    for file in files {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        if let Some(name) = stem.strip_prefix("other_") {
            variants.push(variant(Kind::Correct, name, read(&file)?));
        }
    }
    Ok(variants)
}

/// The starter, with `body` in the place of its `todo!()`. One in a comment does not count.
pub fn with_body(exercise: &Exercise, body: &str) -> anyhow::Result<String> {
    let code = exercise.starter.lines().filter(|line| !line.trim_start().starts_with("//"));
    let edit = Edit { find: "todo!()".into(), replace: format!("{{ {body} }}") };
    let code: String = code.flat_map(|line| [line, "\n"]).collect();
    apply(&code, &[edit]).with_context(|| format!("the starter of {}", exercise.id))
}

fn apply(source: &str, edits: &[Edit]) -> anyhow::Result<String> {
    edits.iter().try_fold(source.to_owned(), |source, Edit { find, replace }| {
        let count = source.matches(find).count();
        ensure!(count == 1, "this occurs {count} times, and must occur once:\n{find}");
        Ok(source.replace(find, replace))
    })
}
