//! `phasebook watch`

use std::io::IsTerminal;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, SystemTime};

use console::{Key, Term};
use phasebook_exercises::Exercise;
use phasebook_kit::{Examiner, Kit, PUBLIC_SEED, Status as Mark, Verdict};

use super::{check, current_kit, examiner, exercise_in, hints, list};
use crate::exit::{Outcome, Status};
use crate::io::print;

/// A kit has few files, so they are polled. Unlike notifications, that works on every mount.
const POLL: Duration = Duration::from_millis(10);

const KEYS: &str = "\nh hint   n next   l list   c check again   q quit\n";

#[derive(clap::Args)]
#[command(after_help = "Example:\n  phasebook watch thompson")]
pub struct Watch {
    /// The exercise to begin with [default: the first that has not passed]
    id: Option<String>,
    /// Another seed gives other generated cases
    #[arg(long, value_name = "N", default_value_t = PUBLIC_SEED)]
    seed: u64,
}

impl Watch {
    pub fn run(self) -> Outcome {
        let kit = current_kit()?;
        let examiner = examiner(&kit, self.seed);
        let mut current = match &self.id {
            Some(id) => exercise_in(&kit, id)?,
            None => next_after(&kit, None),
        };
        let mut stamps: Vec<_> = kit.exercises.iter().map(|it| stamp(&kit, it)).collect();
        show(&kit, current, &examiner)?;
        let keys = Keys::listen();
        loop {
            match keys.next() {
                Some('q') => return Ok(Status::Success),
                Some('h') => print(format!("\n{}", hints(&kit, current)?))?,
                Some('l') => print(format!("\n{}{KEYS}", list::text(Some(&kit))))?,
                Some('c') => show(&kit, current, &examiner)?,
                Some('n') => {
                    current = next_after(&kit, Some(current));
                    show(&kit, current, &examiner)?;
                }
                _ => {}
            }
            for (exercise, seen) in kit.exercises.iter().zip(&mut stamps) {
                let now = stamp(&kit, exercise);
                if std::mem::replace(seen, now) != *seen {
                    current = exercise;
                    show(&kit, current, &examiner)?;
                }
            }
        }
    }
}

fn show(kit: &Kit, exercise: &'static Exercise, examiner: &Examiner) -> anyhow::Result<()> {
    let Exercise { id, title, summary, chapter, .. } = exercise;
    if std::io::stdout().is_terminal() {
        Term::stdout().clear_screen()?;
    }
    print(format!("{title} ({})\n\n", exercise.path()))?;
    let verdict = kit.check(exercise, examiner)?;
    print(match verdict.status {
        Mark::NotStarted => format!(
            "{id}: not-started\n{summary}\nRead {chapter}.html in the book, then edit the file.\n"
        ),
        Mark::Passed => check::in_full(&verdict) + "Press n for the next exercise.\n",
        Mark::Failed => check::in_full(&with_first_failure_only(verdict)),
        _ => check::in_full(&verdict),
    })?;
    Ok(print(KEYS)?)
}

/// So that it fits a screen. The other failures keep their first lines.
fn with_first_failure_only(mut verdict: Verdict) -> Verdict {
    let mut failures = 0;
    let lines = verdict.feedback.split_inclusive('\n').filter(|line| {
        failures += usize::from(line.starts_with('✗'));
        failures < 2 || !line.starts_with(' ')
    });
    verdict.feedback = lines.collect();
    if failures > 1 {
        verdict.feedback += &format!("`phasebook check {}` shows every failure.\n", verdict.id);
    }
    verdict
}

/// The next exercise that has not passed, going round; or simply the next, if all have.
fn next_after(kit: &Kit, current: Option<&Exercise>) -> &'static Exercise {
    let mut standings = kit.standings();
    let place = standings.iter().position(|(it, _)| current.is_some_and(|now| now.id == it.id));
    standings.rotate_left(place.map_or(0, |place| place + 1));
    standings.iter().find(|(_, standing)| !standing.is_passed()).unwrap_or(&standings[0]).0
}

/// What changes when an exercise is saved.
fn stamp(kit: &Kit, exercise: &Exercise) -> Vec<Option<(SystemTime, u64)>> {
    let files = kit.places(exercise).into_iter().map(|(path, _)| path.metadata().ok());
    files.map(|file| file.and_then(|file| Some((file.modified().ok()?, file.len())))).collect()
}

/// Keys from the terminal, or the first letters of lines from anything else.
struct Keys(Receiver<char>);

impl Keys {
    fn listen() -> Keys {
        let (sender, keys) = channel();
        let is_typed = std::io::stdin().is_terminal() && std::io::stdout().is_terminal();
        let read = move || {
            if !is_typed {
                return Some(std::io::stdin().lines().next()?.ok()?.chars().next().unwrap_or(' '));
            }
            Some(match Term::stdout().read_key() {
                Ok(Key::Char(key)) => key.to_ascii_lowercase(),
                Ok(_) => ' ',
                Err(_) => 'q',
            })
        };
        // It stops reading at `q`, so that the terminal is as it was when the program ends.
        std::thread::spawn(
            move || while read().is_some_and(|k| sender.send(k).is_ok() && k != 'q') {},
        );
        Keys(keys)
    }

    /// Waits for a key until the files are due to be looked at.
    fn next(&self) -> Option<char> {
        let key = self.0.recv_timeout(POLL);
        if key == Err(RecvTimeoutError::Disconnected) {
            std::thread::sleep(POLL);
        }
        key.ok()
    }
}
