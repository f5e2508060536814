//! What students receive: starters, hints and the manifest.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

/// The parts of the course, each with its exercises in order.
const PARTS: [(&str, &[&str]); 5] = [
    ("Lexing", &["regex-parse", "thompson", "subset", "minimize", "scanner", "lexer"]),
    (
        "Parsing",
        &["first-follow", "first-follow-k", "ll1", "transform", "slr", "lalr", "parser", "peg"],
    ),
    ("Meaning", &["names", "types", "interp"]),
    ("Middle", &["anf", "ssa", "fold", "copy-prop", "cse", "licm", "inline"]),
    ("Back", &["bytecode", "x86", "regalloc", "schedule", "peephole", "llvm"]),
];

static TASKS: Dir = include_dir!("$CARGO_MANIFEST_DIR/tasks");

#[derive(Debug, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exercise {
    #[serde(skip)]
    pub id: &'static str,
    #[serde(skip)]
    pub part: &'static str,
    pub title: String,
    pub summary: String,
    /// The reference solution's path in the repository.
    pub solution: String,
    /// The page of the book that teaches it.
    pub chapter: String,
    /// Gentlest first.
    pub hints: Vec<String>,
    #[serde(skip)]
    pub starter: &'static str,
    /// Of the starter's file: `rs` or `pest`.
    #[serde(skip)]
    pub extension: &'static str,
}

/// Every exercise, in the order of the course.
pub fn all() -> &'static [Exercise] {
    static ALL: LazyLock<Vec<Exercise>> = LazyLock::new(|| {
        let ids = PARTS.iter().flat_map(|&(part, ids)| ids.iter().map(move |&id| (part, id)));
        ids.filter_map(|(part, id)| load(part, id)).collect()
    });
    &ALL
}

/// The exercise that a person means by `name`: its id, or its file's name, in any letter case.
pub fn find(name: &str) -> Result<&'static Exercise, String> {
    let stem = std::path::Path::new(name.trim()).file_stem().unwrap_or_default();
    let id = stem.to_string_lossy().to_lowercase().replace('_', "-");
    all().iter().find(|exercise| exercise.id == id).ok_or_else(|| {
        let ids: Vec<_> = all().iter().map(|exercise| exercise.id).collect();
        format!("there is no exercise `{name}`; the exercises are {}", ids.join(", "))
    })
}

/// The exercises with the given names, in the order of the course. No names mean all.
pub fn select(names: &[String]) -> Result<Vec<&'static Exercise>, String> {
    let named = names.iter().map(|name| Ok(find(name)?.id)).collect::<Result<Vec<_>, String>>()?;
    Ok(all().iter().filter(|exercise| names.is_empty() || named.contains(&exercise.id)).collect())
}

fn load(part: &'static str, id: &'static str) -> Option<Exercise> {
    let text = |name: &str| TASKS.get_file(format!("{id}/{name}"))?.contents_utf8();
    let (extension, starter) = ["rs", "pest"]
        .into_iter()
        .find_map(|extension| Some((extension, text(&format!("starter.{extension}"))?)))?;
    let described = toml::from_str(text("exercise.toml")?)
        .unwrap_or_else(|error| panic!("tasks/{id}/exercise.toml: {error}"));
    Some(Exercise { id, part, starter, extension, ..described })
}

impl Exercise {
    /// `first_follow` for `first-follow`.
    pub fn module(&self) -> String {
        self.id.replace('-', "_")
    }

    /// `FirstFollow` for `first-follow`: the unit struct that implements the exercise's trait.
    pub fn type_name(&self) -> String {
        self.id.split('-').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
    }

    /// Where the starter is in a kit.
    pub fn path(&self) -> String {
        format!("src/{}.{}", self.module(), self.extension)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_folder_is_a_whole_exercise() {
        for folder in TASKS.dirs() {
            let exercise = find(folder.path().to_str().unwrap()).unwrap();
            assert!((3..=4).contains(&exercise.hints.len()), "{}", exercise.id);
            let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
            assert!(root.join(&exercise.solution).is_file(), "{}", exercise.solution);
        }
    }
}
