//! The instructor's commands.

mod export;
mod grade;

use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use phasebook_class::Assignment;
use phasebook_draw::table::Table;

use super::learner::blame;
use crate::exit::{Outcome, Status, wrong_call};
use crate::io::{note, print};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Start or check a course file
    #[command(subcommand, after_help = "Example:\n  phasebook course init")]
    Course(Course),
    /// Grade a class, confined: a folder with an entry per student, or a Moodle or Canvas download
    ///
    /// Run again, it grades only what has changed or was not finished.
    Grade(grade::Grade),
    /// Change one student's mark by hand, or say which of their files to grade
    ///
    /// It is kept in DIR/adjustments.toml, and outlasts any regrading.
    Adjust(grade::Adjust),
    /// Join the folders of `grade --shard` into one
    Merge(grade::Merge),
    /// Make a bundle for an autograding service, or a folder for a similarity checker
    #[command(subcommand)]
    #[command(after_help = "Example:\n  phasebook export gradescope --exercises slr --out slr.zip")]
    Export(export::Export),
    #[command(hide = true)]
    Autograde(export::Autograde),
}

#[derive(clap::Subcommand)]
pub enum Course {
    /// Write a course file to edit, with a new secret seed
    #[command(after_help = "Example:\n  phasebook course init compilers.toml")]
    Init {
        #[arg(default_value = "course.toml")]
        file: PathBuf,
    },
    /// Check every assignment of a course file, and show what each is worth
    #[command(after_help = "Example:\n  phasebook course check compilers.toml")]
    Check {
        #[arg(default_value = "course.toml")]
        file: PathBuf,
    },
}

// The options that say which exercises are meant, and under what rules.
#[derive(clap::Args)]
pub struct Choice {
    /// The course file
    #[arg(long, value_name = "FILE")]
    pub course: Option<PathBuf>,
    /// Which of its assignments, if it has several
    #[arg(long, value_name = "NAME", requires = "course")]
    assignment: Option<String>,
    /// Only these exercises
    #[arg(long, value_name = "ID,ID", value_delimiter = ',')]
    exercises: Vec<String>,
}

impl Command {
    pub fn run(self) -> Outcome {
        let outcome = match self {
            Command::Course(Course::Init { file }) => init_course(&file),
            Command::Course(Course::Check { file }) => check_course(&file),
            Command::Grade(command) => command.run(),
            Command::Adjust(command) => command.run(),
            Command::Merge(command) => command.run(),
            Command::Export(command) => command.run(),
            Command::Autograde(command) => command.run(),
        };
        outcome.map_err(blame)
    }
}

impl Choice {
    pub fn is_given(&self) -> bool {
        self.course.is_some() || !self.exercises.is_empty()
    }

    pub fn assignment(&self) -> anyhow::Result<Assignment> {
        let mut assignment = match &self.course {
            Some(file) => Assignment::read(existing(file)?, self.assignment.as_deref())?,
            None => Assignment::without_course(),
        };
        assignment.restrict(&self.exercises).map_err(wrong_call)?;
        Ok(assignment)
    }
}

fn init_course(file: &Path) -> Outcome {
    let (text, name) = (Assignment::new_course_file()?, file.display());
    let secret = std::fs::File::options().write(true).create_new(true).mode(0o600).open(file);
    let mut secret = secret.map_err(|error| wrong_call(format!("cannot make {name}: {error}")))?;
    std::io::Write::write_all(&mut secret, text.as_bytes())?;
    print(format!("Edit {name}, and keep it from students: it holds the seed.\n"))?;
    Ok(Status::Success)
}

fn check_course(file: &Path) -> Outcome {
    let assignments = Assignment::read_all(existing(file)?)?;
    let rows = assignments.iter().map(|assignment| {
        let weights =
            assignment.weights().into_iter().map(|(id, weight)| format!("{id} × {weight}"));
        let deadline = assignment.deadline().unwrap_or_default();
        [assignment.name.clone(), weights.collect::<Vec<_>>().join(", "), deadline]
    });
    print(Table::new(["assignment", "exercises", "deadline"]).with_rows(rows))?;
    for assignment in &assignments {
        assignment.doubts().iter().for_each(|it| note(format!("note: {}: {it}", assignment.name)));
    }
    Ok(Status::Success)
}

fn existing(path: &Path) -> anyhow::Result<&Path> {
    let missing = |error| wrong_call(format!("cannot read {}: {error}", path.display()));
    path.metadata().map(|_| path).map_err(missing)
}
