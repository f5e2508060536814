//! Writing what people read. Students are taken one at a time, so a large class needs little memory.

pub mod edits;
mod overview;
mod report;

use std::io::{BufWriter, Write};

use phasebook_kit::{Status, files};

use crate::gradebook::Run;
use crate::outcome::Outcome;
use crate::sheet::comment;
use crate::{Gradebook, Points, names};
use overview::Overview;

/// A mark below this share needs the instructor's attention.
const STRUGGLING: f64 = 0.4;

pub struct Published {
    pub exercises: Vec<String>,
    pub rows: Vec<Row>,
    /// On the run as a whole.
    pub notes: Vec<String>,
    pub has_sheet: bool,
}

/// A student's result in brief.
pub struct Row {
    pub student: String,
    pub lms_id: Option<String>,
    /// For each exercise.
    pub marks: Vec<(Status, u32)>,
    pub score: Option<Points>,
    pub max_score: Points,
    /// Whether the machine, rather than an unclear submission, kept an exercise from being marked.
    pub has_fault: bool,
    /// Why the instructor should look at it.
    pub attention: Vec<String>,
    /// How the total comes to differ from the sum of the exercises.
    pub remarks: Vec<String>,
    /// For a Moodle feedback comment.
    pub(crate) summary: String,
}

impl Gradebook {
    pub fn publish(&self) -> anyhow::Result<Published> {
        let run = self.finished_run()?;
        let mut overview = Overview::default();
        let rows = self.outcomes(&run).map(|outcome| {
            outcome.map(|outcome| {
                overview.count(&outcome);
                Row::of(&outcome)
            })
        });
        let mut published = Published {
            exercises: run.weights.iter().map(|(id, _)| id.clone()).collect(),
            rows: rows.collect::<Result<_, _>>()?,
            notes: run.notes.clone(),
            has_sheet: false,
        };
        let strays = run.strays.iter().filter(|stray| !stray.is_clutter());
        published.notes.extend(strays.map(|stray| format!("{} is {}", stray.entry, stray.fate)));
        let orphans = self.adjustments.orphans(&run);
        published
            .notes
            .extend(orphans.map(|key| format!("the adjustment for `{key}` fits no submission")));

        let rescued = edits::rescue(&self.folder)?;
        self.write_sheet(&run, &mut published)?;
        self.write_grades(&published)?;
        self.write_results(&run)?;
        self.write_fates(&run)?;
        self.write_feedback(&run)?;
        self.stream("report.html", |out| {
            report::write(out, &run, &published, &overview, self.outcomes(&run))
        })?;
        edits::remember(&self.folder)?;
        published.notes.extend(rescued.into_iter().chain(self.adjustments.rescued.clone()));
        Ok(published)
    }

    fn outcomes(&self, run: &Run) -> impl Iterator<Item = anyhow::Result<Outcome>> {
        run.students().map(|(_, student)| {
            let adjustment = self.adjustments.of(student);
            Ok(Outcome::new(student, self.record(student)?, &run.weights, adjustment))
        })
    }

    fn write_sheet(&self, run: &Run, published: &mut Published) -> anyhow::Result<()> {
        let path = self.folder.join("sheet.csv");
        match run.sheet.as_ref().filter(|_| run.shard.is_none()) {
            Some(sheet) => {
                let (bytes, notes) =
                    sheet.parse(&run.assignment)?.fill(&run.roster, &published.rows)?;
                published.notes.extend(notes);
                published.has_sheet = true;
                files::write(&path, bytes)
            }
            // One from an earlier run would have the earlier marks.
            None if path.exists() => Ok(std::fs::remove_file(path)?),
            None => Ok(()),
        }
    }

    fn write_grades(&self, published: &Published) -> anyhow::Result<()> {
        self.stream("grades.csv", |out| {
            let mut table = csv::Writer::from_writer(out);
            let exercises = published.exercises.iter().map(String::as_str);
            let others = ["score", "max_score", "lms_id", "remarks", "attention"];
            table.write_record(["student"].into_iter().chain(exercises).chain(others))?;
            for row in &published.rows {
                let mut cells = vec![row.student.clone()];
                cells.extend(row.marks.iter().map(|(status, score)| match status {
                    Status::NotRun => String::new(),
                    _ => score.to_string(),
                }));
                cells.push(row.score.map(|score| score.to_string()).unwrap_or_default());
                cells.extend([row.max_score.to_string(), row.lms_id.clone().unwrap_or_default()]);
                cells.extend([row.remarks.join("; "), row.attention.join("; ")]);
                table.write_record(cells.iter().map(|cell| names::for_cell(cell)))?;
            }
            Ok(table.flush()?)
        })
    }

    fn write_results(&self, run: &Run) -> anyhow::Result<()> {
        self.stream("results.json", |out| {
            let assignment = serde_json::json!(run.assignment);
            write!(out, "{{\"format\": 1, \"assignment\": {assignment}, \"students\": [")?;
            for (index, outcome) in self.outcomes(run).enumerate() {
                out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
                serde_json::to_writer(&mut *out, &outcome?)?;
            }
            Ok(out.write_all(b"\n]}\n")?)
        })
    }

    fn write_fates(&self, run: &Run) -> anyhow::Result<()> {
        self.stream("files.csv", |out| {
            let mut table = csv::Writer::from_writer(out);
            table.write_record(["student", "entry", "fate"])?;
            let mut list = |student: &str, fates: &[crate::intake::Fate]| {
                let mut rows =
                    fates.iter().map(|it| [student, &it.entry, &it.fate].map(names::for_cell));
                rows.try_for_each(|row| table.write_record(row))
            };
            list("", &run.strays)?;
            for (_, student) in run.students() {
                list(&student.name, &self.record(student)?.files)?;
            }
            Ok(table.flush()?)
        })
    }

    fn write_feedback(&self, run: &Run) -> anyhow::Result<()> {
        let folder = self.folder.join("feedback");
        files::remove_folder(&folder)?;
        files::write_zip(&self.folder.join("feedback.zip"), |add| {
            for outcome in self.outcomes(run) {
                let outcome = outcome?;
                let text = outcome.feedback(&run.assignment);
                let name = names::for_file(&outcome.student);
                files::write(&folder.join(format!("{name}.txt")), &text)?;
                add(&format!("{}feedback.txt", outcome.feedback_prefix), text.as_bytes())?;
                if let Some(page) = report::illustrated(&outcome, &run.assignment) {
                    files::write(&folder.join(format!("{name}.html")), &page)?;
                    add(&format!("{}feedback.html", outcome.feedback_prefix), page.as_bytes())?;
                }
            }
            Ok(())
        })
    }

    fn stream(
        &self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        files::write_with(&self.folder.join(name), |file| {
            let mut out = BufWriter::new(file);
            fill(&mut out)?;
            Ok(out.flush()?)
        })
    }
}

impl Row {
    fn of(outcome: &Outcome) -> Row {
        let mut unmarked =
            outcome.exercises.iter().filter(|it| it.verdict.status == Status::NotRun);
        Row {
            student: outcome.student.clone(),
            lms_id: outcome.lms_id.clone(),
            marks: outcome.verdicts().map(|verdict| (verdict.status, verdict.score)).collect(),
            score: outcome.score,
            max_score: outcome.max_score,
            has_fault: unmarked.any(|marked| marked.task.is_some()),
            attention: attention(outcome),
            remarks: outcome.remarks(),
            summary: comment::summary(outcome),
        }
    }
}

fn attention(outcome: &Outcome) -> Vec<String> {
    let with = |status| outcome.verdicts().filter(move |verdict| verdict.status == status);
    let mut reasons: Vec<String> = Vec::new();
    if outcome.score.is_none() {
        reasons.extend(with(Status::NotRun).map(|it| it.feedback.lines().take(1).collect()));
        reasons.dedup();
    }
    let broken: Vec<_> = with(Status::BuildError).map(|verdict| verdict.id.as_str()).collect();
    if !broken.is_empty() {
        reasons.push(format!("does not compile: {}", broken.join(", ")));
    }
    if with(Status::NotStarted).count() == outcome.exercises.len() {
        reasons.push("nothing was started".into());
    } else if outcome.share().is_some_and(|share| share < STRUGGLING) {
        reasons.push(format!("below {}%", Points::new(STRUGGLING * 100.0)));
    }
    if outcome.score > Some(outcome.max_score) {
        reasons.push("above the maximum".into());
    }
    let is_new = |note: &&String| !reasons.iter().any(|reason| reason.ends_with(*note));
    let notes: Vec<_> = outcome.notes.iter().filter(is_new).cloned().collect();
    [reasons, notes].concat()
}
