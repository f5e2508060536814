//! `phasebook init`

use std::path::PathBuf;

use phasebook_kit::{Kit, Rules};

use crate::exit::{Outcome, Status, wrong_call};
use crate::io::print;

/// Write a kit: a cargo project with a starter for each exercise
///
/// It never overwrites your work. Run in a kit, it adds what is missing.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  phasebook init my-compiler")]
pub struct Init {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Only these exercises
    #[arg(long, value_name = "ID,ID", value_delimiter = ',')]
    exercises: Vec<String>,
}

impl Init {
    pub fn run(self) -> Outcome {
        let exercises = phasebook_exercises::select(&self.exercises).map_err(wrong_call)?;
        let kept = Kit::create(&self.folder, &exercises, &Rules::default())?;
        let folder = self.folder.display();
        if kept > 0 {
            print(format!("{kept} files were there already, and are as they were.\n"))?;
        }
        print(format!("The kit is in {folder}. Go there and run `phasebook watch`.\n"))?;
        Ok(Status::Success)
    }
}
