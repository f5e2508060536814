//! Reading users' files and writing results, the same way in every command.

use std::io::{IsTerminal, Read, Write};
use std::path::Path;

use crate::exit::{wrong_call, wrong_input};

/// The largest program, grammar or specification that is read.
pub const MAX_SOURCE_BYTES: u64 = 64 << 20;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Text,
    /// For scripts
    Json,
}

/// A file that a person wrote.
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    /// Reads `path`, or standard input for `-`. A byte-order mark chooses the encoding.
    pub fn read(path: &Path) -> anyhow::Result<Source> {
        let name = if path == "-" { "<stdin>".into() } else { path.display().to_string() };
        let mut bytes = Vec::new();
        open(path)
            .and_then(|input| input.take(MAX_SOURCE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| wrong_call(format!("cannot read {name}: {error}")))?;
        if bytes.len() as u64 > MAX_SOURCE_BYTES {
            let limit = MAX_SOURCE_BYTES >> 20;
            return Err(wrong_input(format!("{name} is larger than the limit of {limit} MiB")));
        }
        Ok(Source { name, text: encoding_rs::UTF_8.decode(&bytes).0.into_owned() })
    }
}

/// Opens `path`, or standard input for `-`.
pub fn open(path: &Path) -> std::io::Result<Box<dyn Read>> {
    Ok(if path == "-" { Box::new(std::io::stdin()) } else { Box::new(std::fs::File::open(path)?) })
}

/// Writes a result to standard output. Unlike `print!`, it does not panic on a closed pipe.
pub fn print(text: impl std::fmt::Display) -> std::io::Result<()> {
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    write!(out, "{text}")?;
    out.flush()
}

pub fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    Ok(print(serde_json::to_string_pretty(value)? + "\n")?)
}

/// Writes a diagnostic to standard error, if anyone is still reading it.
pub fn note(text: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{text}");
}

pub fn use_colour(stream: impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none()
}
