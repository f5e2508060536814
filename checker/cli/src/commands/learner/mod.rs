//! The learner's working loop.

mod audit;
mod check;
mod doctor;
mod init;
mod list;
mod replay;
mod watch;
mod worker;

use std::path::PathBuf;

use phasebook_exercises::Exercise;
use phasebook_kit::{BadInput, Examiner, Kit, Replay, Workshop};

use crate::exit::{Outcome, Status, wrong_call, wrong_input};
use crate::io::{note, print, use_colour};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Write a kit: a cargo project with a starter for each exercise
    ///
    /// It never overwrites your work. Run in a kit, it renews it, and adds any exercises that you
    /// name. With a course file, the kit has one assignment's exercises and limits, and none of
    /// its secrets.
    Init(init::Init),
    /// Mark the kit around the current folder
    Check(check::Check),
    /// Check an exercise whenever you save it
    Watch(watch::Watch),
    /// Show the exercises, with your progress if you are in a kit
    List(list::List),
    /// Show an exercise's next hint
    #[command(after_help = "Example:\n  phasebook hint first-follow")]
    Hint { id: String },
    /// Run one case of an exercise: a failure of the last check, or a case of your own
    Replay(replay::Replay),
    /// Put an exercise's starter back, keeping a copy of your work in backups/
    #[command(after_help = "Example:\n  phasebook reset first-follow")]
    Reset { id: String },
    /// Check your work, and make the archive to hand in
    #[command(after_help = "Example:\n  phasebook submit --out week-3.zip")]
    Submit {
        /// Where to write it [default: submission.zip in the kit]
        #[arg(long, short, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// See whether this machine has all that checking and grading need
    #[command(after_help = "Example:\n  phasebook doctor")]
    Doctor,
    #[command(hide = true)]
    Worker(worker::Worker),
    #[command(hide = true)]
    Audit(audit::Audit),
}

impl Command {
    pub fn run(self) -> Outcome {
        let outcome = match self {
            Command::Init(command) => command.run(),
            Command::Check(command) => command.run(),
            Command::Watch(command) => command.run(),
            Command::List(command) => command.run(),
            Command::Hint { id } => hint(&id),
            Command::Replay(command) => command.run(),
            Command::Reset { id } => reset(&id),
            Command::Submit { out } => check::submit(out),
            Command::Doctor => doctor::run(),
            Command::Worker(command) => command.run(),
            Command::Audit(command) => command.run(),
        };
        outcome.map_err(blame)
    }
}

/// Gives an error in the user's files its exit status.
pub fn blame(error: anyhow::Error) -> anyhow::Error {
    if error.is::<BadInput>() { wrong_input(format!("{error:#}")) } else { error }
}

fn hint(id: &str) -> Outcome {
    let kit = current_kit()?;
    print(hints(&kit, exercise_in(&kit, id)?)?)?;
    Ok(Status::Success)
}

fn hints(kit: &Kit, exercise: &'static Exercise) -> anyhow::Result<String> {
    let count = exercise.hints.len();
    let hints = kit.next_hints(exercise)?.iter().zip(1..);
    Ok(hints.map(|(hint, number)| format!("Hint {number} of {count}: {hint}\n")).collect())
}

fn reset(id: &str) -> Outcome {
    let kit = current_kit()?;
    let exercise = exercise_in(&kit, id)?;
    for copy in kit.reset(exercise)? {
        print(format!("Your work is kept in {}\n", copy.display()))?;
    }
    print(format!("{} is the starter.\n", exercise.path()))?;
    Ok(Status::Success)
}

/// The kit around the current folder.
pub fn current_kit() -> anyhow::Result<Kit> {
    let advice = "this folder is not in a kit; go to yours, or make one with `phasebook init DIR`";
    Kit::around(".".as_ref()).map_err(blame)?.ok_or_else(|| wrong_call(advice))
}

fn exercise_in(kit: &Kit, name: &str) -> anyhow::Result<&'static Exercise> {
    let exercise = phasebook_exercises::find(name).map_err(wrong_call)?;
    let id = exercise.id;
    if kit.exercises.iter().all(|own| own.id != id) {
        let advice = format!("add it with `phasebook init . --exercises {id}`");
        return Err(wrong_call(format!("this kit does not have `{id}`; {advice}")));
    }
    Ok(exercise)
}

fn workshop(kit: &Kit) -> Workshop {
    let mut workshop = kit.workshop();
    workshop.announce = |news| note(news);
    workshop.colour = use_colour(std::io::stdout());
    workshop
}

fn examiner(kit: &Kit, seed: u64) -> Examiner {
    let mut examiner = Examiner::new(workshop(kit), seed, Replay::Saved);
    examiner.sitters = 2;
    examiner
}
