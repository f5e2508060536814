//! Students' files, laid out for JPlag and Dolos.
//!
//! Each exercise is compared apart, since one file that does not parse can drop a whole entry. The
//! reference solution is an entry like any other: it is public, and so the likeliest source.

use std::path::Path;

use phasebook_kit::{Solution, files};

use crate::intake::{Download, Found};
use crate::{Adjustment, Assignment, names};

const REFERENCE: &str = "(reference solution)";

/// Writes, for each exercise in Rust, `<id>/submissions/`, `<id>/starter/` and `<id>/dolos.zip`.
/// Returns notes on what was left out.
pub fn similarity(
    assignment: &Assignment,
    submissions: &Path,
    out: &Path,
) -> anyhow::Result<Vec<String>> {
    files::ensure_unused(out)?;
    let wanted = assignment.wanted();
    let download = Download::open(submissions, &wanted, &[out])?;
    let exercises = || assignment.exercises.iter().map(|(exercise, _)| *exercise);
    let place = |index: usize, student: &str| {
        let exercise = assignment.exercises[index].0;
        let name = format!("{}/{}.rs", names::for_file(student), exercise.module());
        (out.join(exercise.id).join("submissions").join(&name), name)
    };

    let (mut entrants, mut notes) = (vec![Vec::new(); wanted.len()], Vec::new());
    for submission in &download.submissions {
        for (index, found) in download
            .collect(submission, &wanted, &Adjustment::default())
            .found
            .into_iter()
            .enumerate()
        {
            match found {
                Found::One { extension, bytes } if extension == "rs" => {
                    files::write(&place(index, &submission.student).0, files::text(&bytes))?;
                    entrants[index].push(submission.student.as_str());
                }
                Found::One { extension, .. } if index < assignment.exercises.len() => {
                    let (student, id) = (&submission.student, &wanted[index].id);
                    notes.push(format!("{student}: `{id}` is a .{extension} file, not Rust"));
                }
                Found::Unclear(why) => notes.push(format!("{}: {why}", submission.student)),
                _ => {}
            }
        }
    }
    notes.dedup();

    for (index, exercise) in exercises().enumerate().filter(|(_, it)| it.extension == "rs") {
        let folder = out.join(exercise.id);
        files::write(&folder.join(format!("starter/{}.rs", exercise.module())), exercise.starter)?;
        files::write(&place(index, REFERENCE).0, Solution::reference(exercise).bytes)?;
        files::write_zip(&folder.join("dolos.zip"), |add| {
            let mut info = csv::Writer::from_writer(Vec::new());
            info.write_record(["filename", "label", "full_name"])?;
            for &student in entrants[index].iter().chain([&REFERENCE]) {
                let (path, name) = place(index, student);
                let name = format!("submissions/{name}");
                let label = if student == REFERENCE { "reference" } else { "student" };
                info.write_record([&name, label, &names::for_cell(student)])?;
                add(&name, &std::fs::read(path)?)?;
            }
            add("info.csv", &info.into_inner()?)
        })?;
    }
    Ok(notes)
}
