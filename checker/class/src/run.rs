//! Grading a whole class, or one shard of it; and merging shards.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use phasebook_kit::{VERSION, bad_input, files, in_parallel};
use phasebook_sandbox::Confinement;

use crate::gradebook::{Run, Student};
use crate::intake::Download;
use crate::sheet::times::{self, Times};
use crate::{Assignment, Gradebook, Grader, Published, Shard, SheetFile, adjustment};

const SCRATCH_PREFIX: &str = "phasebook-class-";

pub struct Grading {
    pub assignment: Assignment,
    pub submissions: PathBuf,
    pub out: PathBuf,
    /// The course file, which students' code must not be able to read.
    pub course: Option<PathBuf>,
    /// The LMS's grade sheet, to fill in. Without one, that of an earlier run stays in use.
    pub sheet: Option<SheetFile>,
    /// A table of when each student submitted.
    pub times: Option<PathBuf>,
    pub shard: Option<Shard>,
    /// Students to grade again, even if nothing has changed.
    pub regrade: Vec<String>,
    /// How many students to grade at a time.
    pub jobs: usize,
    pub unconfined: bool,
    pub announce: fn(&str),
}

impl Grading {
    /// Calls `progress` with how many more students are done, and how many there are.
    pub fn run(self, progress: &(dyn Fn(usize, usize) + Sync)) -> anyhow::Result<Published> {
        let ours: Vec<&Path> =
            self.course.iter().chain([&self.out]).map(PathBuf::as_path).collect();
        let download = Download::open(&self.submissions, &self.assignment.wanted(), &ours)?;
        let run = self.plan(&download)?;
        let forced =
            self.regrade.iter().map(|name| run.find(name)).collect::<Result<Vec<_>, _>>()?;

        let book = Gradebook::create(&self.out)?;
        let secrets = [&ours[..], &[&self.submissions]].concat();
        let mut grader = Grader::new(self.assignment, self.unconfined, &secrets, self.announce)?;
        book.begin(&run)?;
        let scratch = fresh_scratch(&book)?;
        let workshop = &mut grader.examiner.workshop;
        workshop.scratch = scratch.path().to_owned();
        let jobs = if workshop.running == Confinement::SeparateUser { 1 } else { self.jobs };

        let students: Vec<_> = run.students().collect();
        progress(0, students.len());
        let graded = in_parallel(jobs, &students, |&(index, student)| {
            let choice = book.adjustments.get(&student.name).cloned().unwrap_or_default();
            let collected = download.collect(&download.submissions[index], &grader.wanted, &choice);
            let earlier = book.record(student).unwrap_or_default();
            let record = grader.grade(
                student,
                collected,
                &earlier,
                forced.contains(&student),
                &mut |_| Ok(()),
            )?;
            progress(1, students.len());
            book.keep(student, &record)
        })?;
        graded.into_iter().collect::<anyhow::Result<()>>()?;
        book.finish(&run)?;
        book.publish()
    }

    /// Settles all that does not depend on marks, so that a mistake in it shows at once.
    fn plan(&self, download: &Download) -> anyhow::Result<Run> {
        let Assignment { name, seed, rules, extra, .. } = &self.assignment;
        let problems: Vec<_> = self.assignment.problems.iter().map(|it| it.settings()).collect();
        let earlier = Gradebook::earlier_run(&self.out, name)?;
        let sheet_file = self.sheet.as_ref().or(earlier.as_ref().and_then(|it| it.sheet.as_ref()));
        let mut run = Run {
            assignment: name.clone(),
            weights: self.assignment.weights(),
            settings: files::hash(
                serde_json::json!((VERSION, seed, rules, extra, problems)).to_string(),
            ),
            roster: download.submissions.iter().map(Student::of).collect(),
            strays: download.strays.clone(),
            notes: self.assignment.doubts(),
            sheet: sheet_file.cloned(),
            shard: self.shard,
        };
        let sheet = sheet_file.map(|file| file.parse_for_new_run(name)).transpose()?;
        let zone = self.assignment.zone.as_ref();
        let times = match (&self.times, &sheet, &self.assignment.deadlines) {
            (Some(_), _, None) => Err(bad_input("--times needs a deadline in the course file"))?,
            (Some(path), ..) => times::read(path, &run.roster, zone, &mut run.notes)?,
            (None, Some(sheet), Some(_)) => sheet.times(&run.roster, zone)?,
            _ => vec![None; run.roster.len()],
        };
        let had_penalties =
            earlier.iter().flat_map(|it| &it.roster).any(|it| it.lateness.is_some());
        if had_penalties && self.assignment.deadlines.is_some() && times.iter().all(Option::is_none)
        {
            return Err(bad_input(format!(
                "the late penalties in {} would be lost: give --times again",
                self.out.display()
            )));
        }
        self.apply_deadlines(&mut run, &times);
        let students = run.roster.iter_mut().zip(&download.submissions).zip(times);
        for ((student, _), _) in
            students.filter(|((_, it), time)| it.is_flagged_late && time.is_none())
        {
            student.notes.push("Canvas says that it is late; no penalty was applied here".into());
        }
        Ok(run)
    }

    fn apply_deadlines(&self, run: &mut Run, times: &Times) {
        let Some(deadlines) = &self.assignment.deadlines else { return };
        for (name, _) in &deadlines.extensions {
            if run.find(name).is_err() {
                run.notes.push(format!("the extension for `{name}` fits no submission"));
            }
        }
        if times.iter().all(Option::is_none) {
            let note =
                "no late penalty was applied: give --times, or a Moodle worksheet as --sheet";
            return run.notes.push(note.into());
        }
        for (Student { name, lms_id, lateness, notes, .. }, time) in
            run.roster.iter_mut().zip(times)
        {
            match time {
                Some(time) => *lateness = deadlines.lateness(name, lms_id.as_deref(), *time),
                None => notes.push("the time of submission is not known".into()),
            }
        }
    }
}

/// A folder for building and running, in the place of any that a killed run left behind.
fn fresh_scratch(book: &Gradebook) -> anyhow::Result<tempfile::TempDir> {
    let reminder = book.folder.join("state/scratch");
    let earlier = std::fs::read_to_string(&reminder).unwrap_or_default();
    if earlier.starts_with(SCRATCH_PREFIX) && !earlier.contains('/') {
        files::remove_folder(&std::env::temp_dir().join(earlier))?;
    }
    let scratch = tempfile::Builder::new().prefix(SCRATCH_PREFIX).tempdir()?;
    // The folders inside are private; an unprivileged job must be able to reach its own.
    std::fs::set_permissions(scratch.path(), PermissionsExt::from_mode(0o755))?;
    files::write(&reminder, scratch.path().file_name().unwrap_or_default().as_encoded_bytes())?;
    Ok(scratch)
}

/// Joins the folders of all of a run's shards into `out`.
pub fn merge(folders: &[PathBuf], out: &Path) -> anyhow::Result<Published> {
    let mut shards = Vec::new();
    for folder in folders {
        let book = Gradebook::open(folder)?;
        let run = book.finished_run()?;
        let not_one = || bad_input(format!("{} was not graded with --shard", folder.display()));
        shards.push((run.shard.ok_or_else(not_one)?, run, book));
    }
    let Some((Shard { count, .. }, first, first_book)) = shards.first() else {
        return Err(bad_input("there are no shards to merge"));
    };
    let whole = Run { shard: None, ..first.clone() };
    for (shard, run, book) in &shards {
        if shard.count != *count || (Run { shard: None, ..run.clone() }) != whole {
            let (one, other) = (first_book.folder.display(), book.folder.display());
            let why = "their submissions, assignment, seed, sheet or number of shards differ";
            return Err(bad_input(format!("{one} and {other} are not of one run: {why}")));
        }
    }
    for index in 1..=*count {
        match shards.iter().filter(|(shard, ..)| shard.index == index).count() {
            0 => return Err(bad_input(format!("shard {index}/{count} is missing"))),
            1 => {}
            _ => return Err(bad_input(format!("shard {index}/{count} is given twice"))),
        }
    }

    let mut merged = Gradebook::create(out)?;
    merged.begin(&whole)?;
    for (_, run, book) in &shards {
        for (_, student) in run.students() {
            merged.keep(student, &book.record(student)?)?;
        }
        for (student, adjustment) in &book.adjustments {
            merged.adjustments.entry(student.clone()).or_insert_with(|| adjustment.clone());
        }
    }
    if !merged.adjustments.is_empty() {
        adjustment::write(out, &merged.adjustments)?;
    }
    merged.finish(&whole)?;
    merged.publish()
}
