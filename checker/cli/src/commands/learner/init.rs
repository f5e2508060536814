//! `phasebook init`

use std::path::PathBuf;

use phasebook_kit::Kit;

use crate::commands::instructor::Choice;
use crate::exit::{Outcome, Status, wrong_call};
use crate::io::print;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  phasebook init my-compiler\n  \
                        phasebook init parsing --course course.toml --assignment parsing")]
pub struct Init {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    choice: Choice,
}

impl Init {
    pub fn run(self) -> Outcome {
        let assignment = self.choice.assignment()?;
        let mut exercises: Vec<_> =
            assignment.exercises.iter().map(|(exercise, _)| *exercise).collect();
        if exercises.is_empty() {
            return Err(wrong_call("this assignment has only problems, which need no kit"));
        }
        if !self.choice.is_given() {
            exercises.clear();
        }
        let rules = self.choice.course.as_ref().map(|_| &assignment.rules);
        let kept = Kit::create(&self.folder, &exercises, rules)?;
        let folder = self.folder.display();
        if kept > 0 {
            print(format!("{kept} files were there already, and are as they were.\n"))?;
        }
        print(format!("The kit is in `{folder}`. Go there and run `phasebook watch`.\n"))?;
        Ok(Status::Success)
    }
}
