//! The commands on programs, run as users run them.

mod agreement;
mod commands;
mod limits;
mod manual;
mod mine;
mod repl;
mod runner;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const PHASEBOOK: &str = env!("CARGO_BIN_EXE_phasebook");

const ENGINES: &[&str] = &[
    "tree",
    "vm",
    #[cfg(target_arch = "x86_64")]
    "x86",
    #[cfg(feature = "llvm")]
    "llvm",
];

/// The engines that can make an executable.
fn back_ends() -> &'static [&'static str] {
    &ENGINES[2..]
}

#[derive(Debug, PartialEq)]
struct Ran {
    /// `None` after a signal.
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

/// Runs `phasebook` in `folder`, with the words of `args`.
fn phasebook(folder: &Path, args: &str, input: &str) -> Ran {
    run(command(folder).args(args.split_whitespace()), input)
}

fn command(folder: &Path) -> Command {
    let mut command = Command::new(PHASEBOOK);
    command.current_dir(folder).env("PHASEBOOK_CACHE", cache());
    command
}

fn cache() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")
}

fn run(command: &mut Command, input: &str) -> Ran {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // A command that refuses its arguments reads nothing.
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        child.wait_with_output().unwrap()
    });
    let [stdout, stderr] = [output.stdout, output.stderr].map(String::from_utf8_lossy_owned);
    Ran { status: output.status.code(), stdout, stderr }
}

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

fn here() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

impl Ran {
    #[track_caller]
    fn succeeds(self) -> String {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    /// Checks the exit status, and that each of `parts` was printed on either stream.
    #[track_caller]
    fn ends(self, status: i32, parts: &[&str]) -> Ran {
        let printed = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.status, Some(status), "{printed}");
        for part in parts {
            assert!(printed.contains(part), "`{part}` is missing from:\n{printed}");
        }
        self
    }
}
