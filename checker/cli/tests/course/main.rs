//! The learner's and the instructor's commands, run as their users run them.

mod class;
mod downloads;
mod exports;
mod learner;
mod misbehaviour;
mod sheets;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use phasebook_kit::{Solution, files};
use serde_json::Value;

/// A scratch folder to run commands in.
struct Desk(tempfile::TempDir);

struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Desk {
        Desk(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        files::write(&self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Writes a zip, and returns its bytes.
    fn zip(&self, name: &str, entries: &[(&str, &[u8])]) -> Vec<u8> {
        let fill =
            |add: &mut files::AddFile| entries.iter().try_for_each(|(name, it)| add(name, it));
        files::write_zip(&self.path(name), fill).unwrap();
        std::fs::read(self.path(name)).unwrap()
    }

    /// A shell command, in which `phasebook` is the one under test.
    fn command(&self, line: &str) -> Command {
        let programs = Path::new(env!("CARGO_BIN_EXE_phasebook")).parent().unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", line]).current_dir(self.0.path());
        command.env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()));
        command.env("PHASEBOOK_CACHE", cache());
        command
    }

    fn run(&self, line: &str) -> Ran {
        let output = self.command(line).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Ran { status: output.status.code().unwrap(), out, err }
    }

    #[track_caller]
    fn expect(&self, status: i32, line: &str) -> Ran {
        let ran = self.run(line);
        assert_eq!(ran.status, status, "{line}\n{}{}", ran.out, ran.err);
        ran
    }

    /// One column of `grades.csv`, by student.
    fn grades(&self, out: &str, column: &str) -> BTreeMap<String, String> {
        let mut table = csv::Reader::from_path(self.path(out).join("grades.csv")).unwrap();
        let rows = table.deserialize::<BTreeMap<String, String>>().map(Result::unwrap);
        rows.map(|row| (row["student"].clone(), row[column].clone())).collect()
    }
}

fn cache() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")
}

fn reference(id: &str) -> String {
    String::from_utf8(Solution::reference(phasebook_exercises::find(id).unwrap()).bytes).unwrap()
}

/// A right solution of `first-follow` that does something else first.
fn after(statements: &str) -> String {
    let (reference, opening) = (reference("first-follow"), "grammar: &Grammar) -> Sets {");
    assert!(reference.contains(opening));
    reference.replacen(opening, &format!("{opening}\n{statements};"), 1)
}

/// Earns some of the points of `first-follow`, but not all.
fn partly_right() -> String {
    after("if grammar.rules.values().any(|it| it.rhs.is_empty()) { return Sets::empty(grammar) }")
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

fn pairs<const N: usize>(pairs: [(&str, &str); N]) -> BTreeMap<String, String> {
    pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).into()
}
