//! `phasebook grade`, `adjust` and `merge`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use phasebook_class::{Adjustment, Gradebook, Grading, Published, Row, Shard, SheetFile};
use phasebook_draw::table::Table;

use super::{Choice, existing};
use crate::exit::{Outcome, Status, wrong_call};
use crate::io::{Format, note, print};

/// With more exercises than this, the table shows only totals.
const MAX_COLUMNS: usize = 6;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  phasebook grade submissions --exercises slr,lalr --out marks\n  \
    phasebook grade download.zip --course course.toml --assignment parsing \\\n    \
    --sheet worksheet.csv --out marks"
)]
pub struct Grade {
    submissions: PathBuf,
    /// The folder for marks, feedback and the report
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    choice: Choice,
    /// The seed of the generated cases [default: the course's, or the one that `check` uses]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Your Moodle worksheet or Canvas gradebook; DIR/sheet.csv is a copy with the marks in it
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,
    /// The heading of the sheet's column to fill in, where that is not clear
    #[arg(long, value_name = "HEADING", requires = "sheet")]
    column: Option<String>,
    /// A table with the columns `student` and `submitted`, for the late policy
    #[arg(long, value_name = "FILE")]
    times: Option<PathBuf>,
    /// Grade this student again, even if nothing has changed
    #[arg(long, value_name = "STUDENT")]
    regrade: Vec<String>,
    /// Grade only this share of the class; `merge` joins the shares
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// How many students to grade at a time [default: one more than there are processors]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Let students' code read and change all that you can
    #[arg(long)]
    unconfined: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  phasebook adjust marks student-07 --points 2 --reason 'a missing brace'"
)]
#[command(group = clap::ArgGroup::new("change").required(true))]
pub struct Adjust {
    /// The folder that `grade` wrote
    #[arg(value_name = "DIR")]
    out: PathBuf,
    /// A name, or a number in the LMS
    student: String,
    /// Add this to the total, and to any earlier points
    #[arg(
        long,
        value_name = "N",
        allow_negative_numbers = true,
        group = "change",
        requires = "reason"
    )]
    points: Option<f64>,
    /// Make this the total
    #[arg(long, value_name = "N", group = "change", requires = "reason")]
    total: Option<f64>,
    /// Why; the student sees this
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// Grade this file, as files.csv names it, where several could be one exercise's
    #[arg(long = "use", value_name = "ENTRY", group = "change")]
    chosen: Vec<String>,
    /// The exercise that the file of --use answers, if its name does not say
    #[arg(long = "as", value_name = "ID", requires = "chosen")]
    exercise: Option<String>,
    /// Remove the student's adjustments
    #[arg(long, group = "change")]
    clear: bool,
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  phasebook merge shards/* --out marks")]
pub struct Merge {
    #[arg(value_name = "SHARD", required = true)]
    shards: Vec<PathBuf>,
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Grade {
    pub fn run(self) -> Outcome {
        let mut assignment = self.choice.assignment()?;
        assignment.seed = self.seed.unwrap_or(assignment.seed);
        let sheet = self.sheet.map(|file| SheetFile::read(existing(&file)?, self.column));
        let grading = Grading {
            assignment,
            submissions: existing(&self.submissions)?.to_owned(),
            out: self.out.clone(),
            course: self.choice.course,
            sheet: sheet.transpose()?,
            times: self.times,
            shard: self.shard,
            regrade: self.regrade,
            jobs: self.jobs.map_or_else(usual_jobs, NonZeroUsize::get),
            unconfined: self.unconfined,
            announce: |news| note(news),
        };
        let style = ProgressStyle::with_template("{bar:40} {pos}/{len} students, {eta} left")?;
        let bar = ProgressBar::no_length().with_style(style);
        let published = grading.run(&|done, all| {
            bar.set_length(all as u64);
            bar.inc(done as u64);
        });
        bar.finish_and_clear();
        conclude(&published?, &self.out, self.format)
    }
}

impl Adjust {
    pub fn run(self) -> Outcome {
        let Adjust { out, student, points, total, reason, chosen, exercise, clear } = self;
        let answers = chosen.iter().filter_map(|path| Some((path.clone(), exercise.clone()?)));
        let change = Adjustment { points, total, reason, answers: answers.collect(), chosen };
        if !change.is_finite() {
            return Err(wrong_call("an adjustment must be a number"));
        }
        let is_choice = !change.chosen.is_empty();
        let mut book = Gradebook::open(&out)?;
        let student = book.adjust(&student, (!clear).then_some(change))?;
        let published = book.publish()?;
        if is_choice {
            print(format!("To mark that file, grade again with `--out {}`.\n", out.display()))?;
        } else if let Some(row) = published.rows.iter().find(|row| row.student == student) {
            print(format!("{student}: {}\n", total_of(row)))?;
            remarks(row).iter().try_for_each(|remark| print(format!("  {remark}\n")))?;
        }
        show_notes(&published);
        Ok(Status::Success)
    }
}

impl Merge {
    pub fn run(self) -> Outcome {
        conclude(&phasebook_class::merge(&self.shards, &self.out)?, &self.out, self.format)
    }
}

fn conclude(published: &Published, out: &Path, format: Format) -> Outcome {
    if format == Format::Json {
        let mut results = std::fs::File::open(out.join("results.json"))?;
        std::io::copy(&mut results, &mut std::io::stdout().lock())?;
    } else {
        print(marks(published))?;
        let sheet = if published.has_sheet { "sheet.csv, " } else { "" };
        let files = format!("report.html, grades.csv, {sheet}feedback.zip, results.json");
        print(format!("In {}: {files}\n", out.display()))?;
    }
    show_notes(published);
    let unmarked: Vec<_> = published.rows.iter().filter(|row| row.score.is_none()).collect();
    for row in &unmarked {
        note(format!("error: {} has no mark. {}", row.student, row.attention.join("; ")));
    }
    Ok(if unmarked.is_empty() {
        Status::Success
    } else if unmarked.iter().any(|row| row.has_fault) {
        Status::Fault
    } else {
        note("Settle each with `phasebook adjust`, by --use or --total.");
        Status::WrongInput
    })
}

fn marks(published: &Published) -> String {
    let shown =
        if published.exercises.len() <= MAX_COLUMNS { published.exercises.len() } else { 0 };
    let exercises = published.exercises[..shown].iter().map(String::as_str);
    let heading: Vec<_> =
        ["student"].into_iter().chain(exercises).chain(["score", "remarks"]).collect();
    let rows = published.rows.iter().map(|row| {
        let marks = row.marks[..shown].iter().map(|(status, score)| match status {
            phasebook_kit::Status::Passed | phasebook_kit::Status::Failed => score.to_string(),
            _ => status.to_string(),
        });
        let remarks = console::truncate_str(&remarks(row).join("; "), 60, "…").into_owned();
        [row.student.clone()].into_iter().chain(marks).chain([total_of(row), remarks])
    });
    Table::new(heading).align_right(1..shown + 2).with_rows(rows).text()
}

fn show_notes(published: &Published) {
    published.notes.iter().for_each(|text| note(format!("note: {text}")));
}

fn remarks(row: &Row) -> Vec<String> {
    [&row.remarks[..], &row.attention].concat()
}

fn total_of(row: &Row) -> String {
    row.score.map_or("not marked".into(), |score| format!("{score}/{}", row.max_score))
}

/// A job often waits for a process to start or to answer, and the spare one fills those gaps.
fn usual_jobs() -> usize {
    std::thread::available_parallelism().map_or(1, |cores| cores.get() + 1)
}
