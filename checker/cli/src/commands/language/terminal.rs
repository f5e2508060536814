//! The host that sends a running program's output to standard output.

use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};

use phasebook_core::recorder::End;
use phasebook_core::runtime::{Host, Trap};

pub struct Terminal {
    out: BufWriter<StdoutLock<'static>>,
    /// Whether top-level values go unshown.
    is_quiet: bool,
    /// Someone is watching, so each line is shown as it ends.
    is_watched: bool,
    is_mid_line: bool,
    error: Option<io::Error>,
}

impl Terminal {
    pub fn new(is_quiet: bool) -> Terminal {
        let out = io::stdout().lock();
        Terminal {
            is_watched: out.is_terminal(),
            out: BufWriter::new(out),
            is_quiet,
            is_mid_line: false,
            error: None,
        }
    }

    /// Ends a line that the program left open.
    pub fn finish_line(&mut self) {
        if self.is_mid_line {
            _ = self.print(b"\n");
        }
    }

    /// Flushes, and gives the error that stopped the program, if one did.
    pub fn close(mut self) -> io::Result<()> {
        self.error.take().map_or_else(|| self.out.flush(), Err)
    }
}

impl Host for Terminal {
    fn print(&mut self, bytes: &[u8]) -> End {
        self.is_mid_line = !bytes.ends_with(b"\n");
        let mut written = self.out.write_all(bytes);
        if self.is_watched && !self.is_mid_line {
            written = written.and_then(|()| self.out.flush());
        }
        written.map_err(|error| {
            self.error = Some(error);
            Trap::OutputRefused
        })
    }

    fn show(&mut self, value: &str) -> End {
        if self.is_quiet { Ok(()) } else { self.print(format!("=> {value}\n").as_bytes()) }
    }
}
