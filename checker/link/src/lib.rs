//! Makes stand-alone executables with the system's `cc`.
//!
//! An executable is three pieces: the program's object file, the run-time library, which is
//! compiled with this crate and embedded in it, and a `main` in C that names the program's entry.

use std::path::Path;
use std::process::Command;
use std::{fmt, fs, io};

// Only the build script needs it, which cargo cannot tell.
use phasebook_native as _;

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/library.o"));
const MAIN: &str = include_str!("../library/main.c");

/// What goes into an executable.
pub struct Executable<'a> {
    /// An object file for this machine, which may call the run-time symbols.
    pub object: &'a [u8],
    /// The global symbol of the function to run.
    pub entry: &'a str,
    /// The name that run-time errors give for the source.
    pub file: &'a str,
    /// The program's enum variants, by number.
    pub variants: &'a [String],
    /// Whether to leave out the values of top-level expressions.
    pub quiet: bool,
}

#[derive(Debug)]
pub enum LinkError {
    NotLinux,
    /// The pieces could not be put in a temporary folder.
    Scratch(io::Error),
    NoCompiler(io::Error),
    /// With what `cc` said.
    Refused(String),
    /// The executable could not be put where it was asked for.
    Output(io::Error),
}

impl Executable<'_> {
    /// Writes the executable to `path`. If linking fails, whatever was there stays.
    pub fn link(&self, path: &Path) -> Result<(), LinkError> {
        if !cfg!(target_os = "linux") {
            return Err(LinkError::NotLinux);
        }
        let folder = tempfile::tempdir().map_err(LinkError::Scratch)?;
        let main = self.main();
        let pieces =
            [("main.c", main.as_bytes()), ("program.o", self.object), ("library.o", LIBRARY)];
        let mut cc = Command::new("cc");
        for (name, bytes) in pieces {
            fs::write(folder.path().join(name), bytes).map_err(LinkError::Scratch)?;
            cc.arg(name);
        }
        cc.args(["-o", "program", "-Wl,--gc-sections,--as-needed", "-pthread", "-lm", "-ldl"]);
        let said = cc.current_dir(&folder).output().map_err(LinkError::NoCompiler)?;
        if !said.status.success() {
            return Err(LinkError::Refused(String::from_utf8_lossy_owned(said.stderr)));
        }
        fs::copy(folder.path().join("program"), path).map(drop).map_err(LinkError::Output)
    }

    fn main(&self) -> String {
        let variants = self.variants.join("\n");
        let texts = [("ENTRY", self.entry), ("FILE_NAME", self.file), ("VARIANTS", &variants)];
        let defines = texts.map(|(name, text)| format!("#define {name} \"{}\"\n", escaped(text)));
        format!("{}#define QUIET {}\n{MAIN}", defines.concat(), self.quiet)
    }
}

/// Every byte in octal, so that no file name can be taken for C.
fn escaped(text: &str) -> String {
    text.bytes().map(|byte| format!("\\{byte:03o}")).collect()
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            LinkError::NotLinux => f.write_str("executables can be made only on Linux"),
            LinkError::Scratch(why) => write!(f, "cannot write to a temporary folder: {why}"),
            LinkError::NoCompiler(why) => {
                write!(f, "cannot run `cc`, which links executables: {why}; install gcc or clang")
            }
            LinkError::Refused(said) => {
                write!(f, "`cc` could not link the program:\n{}", said.trim_end())
            }
            LinkError::Output(why) => write!(f, "cannot write the executable: {why}"),
        }
    }
}

impl std::error::Error for LinkError {}
