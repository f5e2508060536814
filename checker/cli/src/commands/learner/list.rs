//! `phasebook list`

use phasebook_draw::table::Table;
use phasebook_exercises::Exercise;
use phasebook_kit::{Kit, Standing, Verdict};

use crate::exit::{Outcome, Status};
use crate::io::{Format, print, print_json};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  phasebook list")]
pub struct List {
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl List {
    pub fn run(self) -> Outcome {
        let kit = Kit::around(".".as_ref())?;
        match self.format {
            Format::Text => print(text(kit.as_ref()))?,
            Format::Json => {
                let exercises = rows(kit.as_ref()).into_iter().map(|(exercise, standing)| {
                    let exam = phasebook_judge::exam(exercise.id);
                    let skills = exam.iter().flat_map(|exam| exam.skills);
                    serde_json::json!({
                        "id": exercise.id,
                        "part": exercise.part,
                        "title": exercise.title,
                        "summary": exercise.summary,
                        "file": exercise.path(),
                        "skills": skills.map(|skill| skill.name).collect::<Vec<_>>(),
                        "status": standing.to_string(),
                        "score": standing.score(),
                    })
                });
                print_json(&serde_json::json!({ "exercises": exercises.collect::<Vec<_>>() }))?;
            }
        }
        Ok(Status::Success)
    }
}

pub fn text(kit: Option<&Kit>) -> String {
    let rows = rows(kit);
    let cells = rows.iter().map(|(exercise, standing)| {
        let score = standing.score().map(|score| format!("{score}/{}", Verdict::POINTS));
        let progress = kit.map(|_| [standing.to_string(), score.unwrap_or_default()]);
        let names = [exercise.part, exercise.id, &exercise.title].map(String::from);
        names.into_iter().chain(progress.into_iter().flatten())
    });
    if kit.is_none() {
        return Table::new(["part", "exercise", "title"]).with_rows(cells).text();
    }
    let passed = rows.iter().filter(|(_, standing)| standing.is_passed()).count();
    let table = Table::new(["part", "exercise", "title", "status", "score"]).with_rows(cells);
    format!("{table}{passed} of {} passed.\n", rows.len())
}

fn rows(kit: Option<&Kit>) -> Vec<(&'static Exercise, Standing)> {
    let untouched = || phasebook_exercises::all().iter().map(|it| (it, Standing::NotStarted));
    kit.map_or_else(|| untouched().collect(), Kit::standings)
}
