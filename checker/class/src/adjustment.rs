//! The instructor's own decisions, which are kept apart from the marks and so outlast a regrading.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use phasebook_kit::{bad_input, files};
use serde::{Deserialize, Serialize};

use crate::directory::Directory;
use crate::gradebook::{Run, Student};
use crate::grader::Record;
use crate::publish::edits;
use crate::{Gradebook, Points, names};

const FILE: &str = "adjustments.toml";
const FORMAT: u32 = 1;

/// The shards' adjustments, as the last merge found them.
const ADOPTED: &str = "state/adopted.json";

const OUTDATED: &str = "the work has changed since its mark was adjusted";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Adjustment {
    /// Added to the total, after any late penalty.
    pub points: Option<f64>,
    /// Takes the place of the total.
    pub total: Option<f64>,
    /// The student sees this.
    pub reason: Option<String>,
    /// The files to grade, where several could be one exercise's.
    #[serde(rename = "use", skip_serializing_if = "Vec::is_empty")]
    pub chosen: Vec<String>,
    /// For each chosen file that is misnamed, the exercise that it answers.
    #[serde(rename = "as", skip_serializing_if = "BTreeMap::is_empty")]
    pub answers: BTreeMap<String, String>,
}

/// By student: the name, then any LMS number in parentheses. The number decides, since a later
/// download may have the name changed, or given to another.
pub struct Adjustments {
    folder: PathBuf,
    by_student: BTreeMap<String, Adjustment>,
    /// Says where a copy of the file was kept, for the sake of its comments.
    pub rescued: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct AdjustmentsFile {
    format: u32,
    #[serde(default)]
    student: BTreeMap<String, Adjustment>,
}

impl Gradebook {
    /// Changes a student's adjustment, or with `None` removes it. Returns their full name.
    pub fn adjust(&mut self, name: &str, change: Option<Adjustment>) -> anyhow::Result<String> {
        let run = self.finished_run()?;
        if change.is_none() && self.adjustments.orphans(&run).any(|key| key == name) {
            self.adjustments.by_student.remove(name);
            return self.adjustments.write().map(|()| name.to_owned());
        }
        let student = Directory::of(&run.roster).find(name)?;
        let (key, mut record) = (self.adjustments.key(student), self.record(student)?);
        match change {
            Some(change) => {
                change.check_choice(&run, student, &record)?;
                self.adjustments.by_student.entry(key).or_default().update(change)?;
            }
            None => _ = self.adjustments.by_student.remove(&key),
        }
        self.adjustments.write()?;
        record.notes.retain(|note| note != OUTDATED);
        self.keep(student, &record)?;
        Ok(student.name.clone())
    }
}

impl Adjustments {
    pub fn read(folder: &Path) -> anyhow::Result<Adjustments> {
        let (path, mut by_student) = (folder.join(FILE), BTreeMap::new());
        if path.exists() {
            by_student = files::read_toml::<AdjustmentsFile>(&path, FORMAT)?.student;
        }
        if let Some((student, _)) = by_student.iter().find(|(_, it)| !it.is_finite()) {
            return Err(bad_input(format!("{}: {student} needs a number", path.display())));
        }
        Ok(Adjustments { folder: folder.into(), by_student, rescued: None })
    }

    pub fn of(&self, student: &Student) -> Option<&Adjustment> {
        self.by_student.iter().find(|(key, _)| is_key_of(key, student)).map(|(_, it)| it)
    }

    /// The keys that fit no student.
    pub fn orphans(&self, run: &Run) -> impl Iterator<Item = &String> {
        self.by_student.keys().filter(|key| !run.roster.iter().any(|it| is_key_of(key, it)))
    }

    /// Gives its full key to each adjustment that has only a name or a number.
    pub fn settle(&mut self, run: &Run) -> anyhow::Result<()> {
        let directory = Directory::of(&run.roster);
        for short in Vec::from_iter(self.orphans(run).cloned()) {
            if let Some(student) = directory.find(&short).ok().filter(|it| self.of(it).is_none()) {
                let adjustment = self.by_student.remove(&short).expect("it is one of the keys");
                self.by_student.insert(self.key(student), adjustment);
                self.write()?;
            }
        }
        Ok(())
    }

    /// Takes those of the shards, except where one was made, changed or cleared here.
    pub fn adopt(&mut self, shards: &[&Adjustments], run: &Run) -> anyhow::Result<()> {
        let json = std::fs::read(self.folder.join(ADOPTED)).unwrap_or_default();
        let earlier: BTreeMap<String, Adjustment> =
            serde_json::from_slice(&json).unwrap_or_default();
        let mut offered = BTreeMap::new();
        for (key, adjustment) in shards.iter().flat_map(|shard| &shard.by_student) {
            let owner = run.roster.iter().find(|it| is_key_of(key, it));
            offered
                .entry(owner.map_or_else(|| key.clone(), |it| self.key(it)))
                .or_insert(adjustment);
        }
        if offered.is_empty() && earlier.is_empty() {
            return Ok(());
        }
        for key in BTreeSet::from_iter(offered.keys().chain(earlier.keys())) {
            if self.by_student.get(key) == earlier.get(key) {
                self.by_student.remove(key);
                self.by_student.extend(offered.get(key).map(|&it| (key.clone(), it.clone())));
            }
        }
        self.write()?;
        files::write(&self.folder.join(ADOPTED), serde_json::to_vec(&offered)?)
    }

    fn key(&self, student: &Student) -> String {
        let Student { name, lms_id, .. } = student;
        let new = || lms_id.as_ref().map_or(name.clone(), |id| names::numbered(name, id));
        self.by_student.keys().find(|key| is_key_of(key, student)).cloned().unwrap_or_else(new)
    }

    fn write(&mut self) -> anyhow::Result<()> {
        let path = self.folder.join(FILE);
        if path.exists() && has_comments(&path)? {
            self.rescued = edits::shelve(&self.folder, &[Path::new(FILE)])?;
        }
        let file = AdjustmentsFile { format: FORMAT, student: self.by_student.clone() };
        files::write(&path, toml::to_string(&file)?)
    }
}

/// Any `#` that writing the file again would lose is in a comment.
fn has_comments(path: &Path) -> anyhow::Result<bool> {
    let count = |text: &[u8]| text.iter().filter(|&&byte| byte == b'#').count();
    let rewritten = toml::to_string(&files::read_toml::<AdjustmentsFile>(path, FORMAT)?)?;
    Ok(count(&files::read(path)?) > count(rewritten.as_bytes()))
}

fn is_key_of(key: &str, student: &Student) -> bool {
    match &student.lms_id {
        Some(id) => key == names::numbered(key, id),
        None => key == student.name,
    }
}

/// Notes that the work of a student with an adjustment has changed, until they are adjusted again.
pub fn note_if_outdated(record: &mut Record, earlier: &Record) {
    let entries = |it: &Record| BTreeSet::from_iter(it.files.iter().map(|it| it.entry.clone()));
    let hashes = |it: &Record| Vec::from_iter(it.exercises.iter().flat_map(|it| it.sha256.clone()));
    // With other fates, it is the choice of files that has changed.
    let is_edited = record.files == earlier.files && hashes(record) != hashes(earlier);
    let is_other = !earlier.files.is_empty() && entries(record) != entries(earlier);
    if is_edited || is_other || earlier.notes.iter().any(|note| note == OUTDATED) {
        record.notes.push(OUTDATED.into());
    }
}

impl Adjustment {
    /// Points add up, but a repeated reason corrects them. So running a command twice does no harm.
    fn update(&mut self, newer: Adjustment) -> anyhow::Result<()> {
        if newer.total.is_some() {
            (self.points, self.total, self.reason) = (None, newer.total, newer.reason);
        } else if newer.points.is_some() && newer.reason == self.reason {
            self.points = newer.points;
        } else if let Some(points) = newer.points {
            if let Some((all, new)) = self.reason.as_ref().zip(newer.reason.as_ref())
                && format!("; {all}; ").contains(&format!("; {new}; "))
            {
                let advice = "to change one of several, --clear them and start again";
                return Err(bad_input(format!("there are points for “{all}” already; {advice}")));
            }
            self.points = Some(Points::new(self.points.unwrap_or(0.0) + points).0);
            let reasons = Vec::from_iter(self.reason.take().into_iter().chain(newer.reason));
            self.reason = Some(reasons.join("; "));
        }
        self.chosen.splice(..0, newer.chosen);
        self.answers.extend(newer.answers);
        Ok(())
    }

    /// Refuses a choice of files that would have no effect.
    fn check_choice(&self, run: &Run, student: &Student, record: &Record) -> anyhow::Result<()> {
        let (files, name) = (&record.files, &student.name);
        for path in &self.chosen {
            let file = files.iter().find(|file| file.entry == *path && file.is_plain_file());
            let why = match (file, self.answers.get(path)) {
                (None, _) => format!("{name} has no {path} that could be graded; see files.csv"),
                (Some(file), None) if file.is_unwanted() => {
                    format!("no exercise has the name of {path}; say which it answers, with --as")
                }
                (_, Some(id)) if run.weights.iter().all(|(own, _)| own != id) => {
                    let ids = Vec::from_iter(run.weights.iter().map(|(id, _)| id.as_str()));
                    format!("`{}` has no `{id}`, but: {}", run.assignment, ids.join(", "))
                }
                _ => continue,
            };
            return Err(bad_input(why));
        }
        Ok(())
    }

    pub fn is_finite(&self) -> bool {
        self.points.iter().chain(&self.total).all(|number| number.is_finite())
    }
}
