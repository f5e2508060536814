//! `phasebook worker`, which the checker starts, confined, to answer `peg` with a student's grammar.

use std::path::PathBuf;

use crate::exit::{Outcome, Status, wrong_input};
use crate::io::Source;

#[derive(clap::Args)]
pub struct Worker {
    grammar: PathBuf,
    /// Only see whether pest accepts the grammar
    #[arg(long)]
    check: bool,
}

impl Worker {
    pub fn run(self) -> Outcome {
        let Source { name, text } = Source::read(&self.grammar)?;
        let solver = phasebook_pipeline::front::peg_solver(&text)
            .map_err(|why| wrong_input(format!("pest refuses {name}:\n{why}")))?;
        if !self.check {
            phasebook_protocol::worker::serve("peg", &solver);
        }
        Ok(Status::Success)
    }
}
