//! Grading a whole class, or one shard of it.

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use phasebook_kit::{VERSION, bad_input, files, in_parallel};
use phasebook_sandbox::Confinement;

use crate::directory::{Directory, Meant};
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
    /// The LMS's grade sheet, to fill in.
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
        let (mut run, has_times) = self.plan(&download)?;
        let directory = Directory::of(&run.roster);
        let forced = self.regrade.iter().map(|name| Ok(directory.find(name)?.name.clone()));
        let forced: Vec<String> = forced.collect::<anyhow::Result<_>>()?;

        let mut book = Gradebook::create(&self.out)?;
        if let Some(earlier) = book.earlier_run(&run.assignment)? {
            self.follow(earlier, &mut run, has_times)?;
        }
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
            let adjustment = book.adjustments.of(student);
            let choice = adjustment.cloned().unwrap_or_default();
            let collected = download.collect(&download.submissions[index], &grader.wanted, &choice);
            let earlier = book.record(student).unwrap_or_default();
            let mut record = grader.grade(
                student,
                collected,
                &earlier,
                forced.contains(&student.name),
                &mut |_| Ok(()),
            )?;
            if adjustment.is_some() {
                adjustment::note_if_outdated(&mut record, &earlier);
            }
            progress(1, students.len());
            book.keep(student, &record)
        })?;
        graded.into_iter().collect::<anyhow::Result<()>>()?;
        book.finish(&run)?;
        book.publish()
    }

    /// Settles all that does not depend on marks, so that a mistake in it shows at once. Also says
    /// whether any time of submission is known.
    fn plan(&self, download: &Download) -> anyhow::Result<(Run, bool)> {
        let Assignment { name, seed, rules, extra, .. } = &self.assignment;
        let problems: Vec<_> = self.assignment.problems.iter().map(|it| it.settings()).collect();
        let mut run = Run {
            assignment: name.clone(),
            weights: self.assignment.weights(),
            settings: files::hash(
                serde_json::json!((VERSION, seed, rules, extra, problems)).to_string(),
            ),
            roster: download.submissions.iter().map(Student::of).collect(),
            strays: download.strays.clone(),
            notes: self.assignment.doubts(),
            sheet: self.sheet.clone(),
            shard: self.shard,
        };
        let sheet = self.sheet.as_ref().map(|file| file.parse_for_new_run(name)).transpose()?;
        let zone = self.assignment.zone.as_ref();
        let times = match (&self.times, &sheet, &self.assignment.deadlines) {
            (Some(_), _, None) => Err(bad_input("--times needs a deadline in the course file"))?,
            (Some(path), ..) => times::read(path, &run.roster, zone, &mut run.notes)?,
            (None, Some(sheet), Some(_)) => sheet.times(&run.roster, zone)?,
            _ => vec![None; run.roster.len()],
        };
        self.apply_deadlines(&mut run, &times)?;
        let students = run.roster.iter_mut().zip(&download.submissions).zip(&times);
        for ((student, _), _) in
            students.filter(|((_, it), time)| it.is_flagged_late && time.is_none())
        {
            student.notes.push("Canvas says that it is late; no penalty was applied here".into());
        }
        Ok((run, times.iter().any(Option::is_some)))
    }

    /// Carries on from the earlier run in the same folder, and refuses to lose what that had.
    fn follow(&self, earlier: &Run, run: &mut Run, has_times: bool) -> anyhow::Result<()> {
        let out = self.out.display();
        let had_penalties = earlier.roster.iter().any(|it| it.lateness.is_some());
        if earlier.shard.is_none() && self.shard.is_some() {
            return Err(bad_input(format!(
                "{out} holds a whole class; give a shard its own folder"
            )));
        } else if earlier.sheet.is_some() && self.sheet.is_none() {
            return Err(bad_input(format!("{out} was graded with a sheet; give --sheet again")));
        } else if had_penalties && self.assignment.deadlines.is_some() && !has_times {
            return Err(bad_input(format!(
                "the late penalties in {out} would be lost; give --times again"
            )));
        }
        let identity = |it: &Student| it.lms_id.clone().unwrap_or_else(|| it.name.clone());
        let mut absent = BTreeMap::from_iter(earlier.roster.iter().map(|it| (identity(it), it)));
        for student in &mut run.roster {
            if let Some(before) = absent.remove(&identity(student)) {
                let names = before.former_names.iter().chain([&before.name]);
                student.former_names = names.filter(|it| **it != student.name).cloned().collect();
            }
        }
        if !absent.is_empty() {
            let names = Vec::from_iter(absent.values().map(|it| it.name.as_str())).join("; ");
            (self.announce)(&format!("note: not in this download, so no longer listed: {names}"));
        }
        Ok(())
    }

    fn apply_deadlines(&self, run: &mut Run, times: &Times) -> anyhow::Result<()> {
        let Some(deadlines) = &self.assignment.deadlines else { return Ok(()) };
        let directory = Directory::of(&run.roster);
        let mut extensions = vec![None; run.roster.len()];
        for (name, until) in &deadlines.extensions {
            match directory.look_up(name) {
                Meant::One(at) => extensions[at] = extensions[at].max(Some(*until)),
                Meant::Several(doubt) => {
                    let advice = "give the LMS number, or the name as grades.csv has it";
                    return Err(bad_input(format!("the extension for {doubt}; {advice}")));
                }
                Meant::Nobody => {
                    run.notes.push(format!("the extension for `{name}` fits no submission"))
                }
            }
        }
        if times.iter().all(Option::is_none) {
            let advice = "give --times, or a Moodle worksheet as --sheet";
            run.notes.push(format!("no late penalty was applied: {advice}"));
            return Ok(());
        }
        for ((student, time), extension) in run.roster.iter_mut().zip(times).zip(extensions) {
            match time {
                Some(time) => student.lateness = deadlines.lateness(*time, extension),
                None => student.notes.push("the time of submission is not known".into()),
            }
        }
        Ok(())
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
