//! A student's folder of exercises.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::ErrorKind;
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use anyhow::Context;
use phasebook_exercises::Exercise;
use serde::{Deserialize, Serialize};

use crate::{
    Checked, Examiner, Language, Limits, Profile, Progress, Rules, Solution, Standing, Status,
    Unbuilt, Verdict, Worker, Workshop, bad_input, files, scaffold,
};

const MANIFEST: &str = "phasebook.toml";
const FORMAT: u32 = 1;

pub struct Kit {
    pub root: PathBuf,
    /// In the order of the course.
    pub exercises: Vec<&'static Exercise>,
    pub rules: Rules,
}

/// The file that makes a folder a kit.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    format: u32,
    exercises: Vec<String>,
    #[serde(default)]
    limits: Limits,
    #[serde(default)]
    languages: BTreeMap<String, Language>,
}

impl Kit {
    /// Writes the files that `root` lacks, and returns the number of those that it had. In a kit,
    /// this adds the given exercises to its own, and brings `vendor/` up to date. Without `rules`, it
    /// keeps those that it has. A new kit without `exercises` has all.
    pub fn create(
        root: &Path,
        exercises: &[&Exercise],
        rules: Option<&Rules>,
    ) -> anyhow::Result<usize> {
        let mut ids: Vec<String> = exercises.iter().map(|it| it.id.to_owned()).collect();
        let (mut earlier_root, mut earlier_rules) = (None, Rules::default());
        if root.join(MANIFEST).exists() {
            let Kit { exercises: earlier, rules, .. } = Kit::open(root)?;
            earlier_rules = rules;
            ids.extend(earlier.iter().map(|exercise| exercise.id.to_owned()));
            earlier_root = Some(scaffold::library_root(&earlier));
        } else if root.is_file() || root.join("Cargo.toml").exists() || root.join("src").exists() {
            let root = root.display();
            return Err(bad_input(format!("{root} holds something else; choose a new folder")));
        }

        let exercises = phasebook_exercises::select(&ids).map_err(bad_input)?;
        let rules = rules.unwrap_or(&earlier_rules);
        let manifest = Manifest {
            format: FORMAT,
            exercises: exercises.iter().map(|exercise| exercise.id.to_owned()).collect(),
            limits: rules.limits,
            languages: rules.languages.clone(),
        };
        // First, so that an `init` that was cut short can be run again.
        files::write(&root.join(MANIFEST), toml::to_string(&manifest)?)?;
        let is_ours = |path: &Path| match std::fs::read_to_string(root.join(path)) {
            Ok(text) => path.starts_with("vendor") || Some(text) == earlier_root,
            Err(error) => error.kind() == ErrorKind::NotFound,
        };
        let (fresh, kept) =
            scaffold::kit(&exercises).into_iter().partition(|(path, _)| is_ours(path));
        scaffold::write(root, &fresh)?;
        Ok(kept.len())
    }

    /// The kit that `folder` is, or is in.
    pub fn around(folder: &Path) -> anyhow::Result<Option<Kit>> {
        let folder = std::path::absolute(folder)?;
        folder.ancestors().find(|root| root.join(MANIFEST).is_file()).map(Kit::open).transpose()
    }

    fn open(root: &Path) -> anyhow::Result<Kit> {
        let path = root.join(MANIFEST);
        let Manifest { exercises, limits, languages, .. } = files::read_toml(&path, FORMAT)?;
        let exercises = phasebook_exercises::select(&exercises)
            .map_err(|why| bad_input(format!("{}: {why}", path.display())))?;
        Ok(Kit { root: root.to_owned(), exercises, rules: Rules { limits, languages } })
    }

    /// The files in which a solution of `exercise` may be, with their extensions.
    pub fn places(&self, exercise: &Exercise) -> Vec<(PathBuf, &str)> {
        let starter = self.root.join(exercise.path());
        let extensions = Solution::extensions(exercise, &self.rules).into_iter();
        extensions.map(|extension| (starter.with_extension(extension), extension)).collect()
    }

    /// Returns `None` for an exercise that has not been started.
    pub fn solution(&self, exercise: &'static Exercise) -> anyhow::Result<Option<Solution>> {
        let mut found = Vec::new();
        for (path, extension) in self.places(exercise) {
            match File::open(&path).and_then(|file| files::read_up_to(file, Solution::MAX_BYTES)) {
                Ok(bytes) if Solution::is_untouched(&files::text(&bytes), exercise.starter) => {}
                Ok(bytes) => found.push(Solution::new(exercise, extension, bytes, &self.rules)),
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => Err(bad_input(format!("cannot read {}: {error}", path.display())))?,
            }
        }
        if let [one, other, ..] = &found[..] {
            let (one, other, id) = (one.path(), other.path(), exercise.id);
            return Err(bad_input(format!("both {one} and {other} answer `{id}`; move one away")));
        }
        Ok(found.pop())
    }

    pub fn started(&self) -> anyhow::Result<Vec<Solution>> {
        self.exercises.iter().filter_map(|exercise| self.solution(exercise).transpose()).collect()
    }

    /// Marks one exercise, and remembers the result.
    pub fn check(&self, exercise: &'static Exercise, by: &Examiner) -> anyhow::Result<Verdict> {
        let solution = match self.solution(exercise) {
            Ok(Some(solution)) => solution,
            Ok(None) => return Ok(Verdict::not_started(exercise)),
            Err(why) => {
                return Ok(Verdict::unmarked(exercise.id, Status::BuildError, format!("{why}\n")));
            }
        };
        let mut verdict = by.examine(&solution);
        let failures = verdict.marks.failures().map(|(_, failure)| failure);
        let (status, score) = (verdict.status, verdict.score);
        let mut checked = Checked { hash: solution.hash(), status, score, failures: Vec::new() };
        for (number, failure) in (1..).zip(failures) {
            checked.failures.push(failure.case.clone());
            if let Some(picture) = &failure.mistake.picture {
                let path = self.memory().join(format!("pictures/{}-{number}.svg", exercise.id));
                files::write(&path, picture)?;
                verdict.feedback += &format!("A picture of failure {number}: {}\n", path.display());
            }
        }
        Progress::update(&self.memory(), |progress| {
            // A slip that stops the build should not lose the cases that the student is working on.
            let earlier = progress.checked.remove(exercise.id);
            if let Some(earlier) = earlier.filter(|_| status == Status::BuildError) {
                checked.failures = earlier.failures;
            }
            progress.checked.insert(exercise.id.to_owned(), checked);
        })?;
        Ok(verdict)
    }

    pub fn workshop(&self) -> Workshop {
        let mut workshop = Workshop::for_learner(self.rules.clone());
        workshop.keep_in = Some(self.memory().join("built"));
        workshop
    }

    /// Builds a solution for use outside an exam, where inputs are larger and no total is kept.
    pub fn solver(&self, solution: &Solution) -> Result<Worker, Unbuilt> {
        self.roomy_solver(solution, Profile::Marking)
    }

    pub fn solver_optimised(&self, solution: &Solution) -> Result<Worker, Unbuilt> {
        self.roomy_solver(solution, Profile::Optimised)
    }

    fn roomy_solver(&self, solution: &Solution, profile: Profile) -> Result<Worker, Unbuilt> {
        let ten = NonZeroU16::new(10).expect("ten is not zero");
        let mut workshop = self.workshop();
        workshop.profile = profile;
        let limits = &mut workshop.rules.limits;
        limits.case_seconds = limits.case_seconds.saturating_mul(ten);
        limits.output_mib = limits.output_mib.saturating_mul(ten);
        limits.exercise_seconds = NonZeroU16::MAX;
        Ok(workshop.build(solution)?.worker())
    }

    pub fn standings(&self) -> Vec<(&'static Exercise, Standing)> {
        let progress = self.progress();
        let standing = |exercise: &'static Exercise| match (
            self.solution(exercise),
            progress.checked.get(exercise.id),
        ) {
            (Ok(None), _) => Standing::NotStarted,
            (Ok(Some(solution)), Some(last)) if last.hash == solution.hash() => {
                Standing::Checked { status: last.status, score: last.score }
            }
            _ => Standing::Unchecked,
        };
        self.exercises.iter().map(|&exercise| (exercise, standing(exercise))).collect()
    }

    pub fn progress(&self) -> Progress {
        Progress::read(&self.memory())
    }

    /// The hints that have been shown, and one more if there is one.
    pub fn next_hints(&self, exercise: &'static Exercise) -> anyhow::Result<&'static [String]> {
        Progress::update(&self.memory(), |progress| {
            let shown = progress.hints.entry(exercise.id.to_owned()).or_default();
            *shown = exercise.hints.len().min(shown.saturating_add(1));
            &exercise.hints[..*shown]
        })
    }

    /// Puts the starter back. Returns where the files that it replaces are now.
    pub fn reset(&self, exercise: &Exercise) -> anyhow::Result<Vec<PathBuf>> {
        let mut copies = Vec::new();
        for (path, extension) in self.places(exercise) {
            if std::fs::read(&path).is_ok_and(|bytes| bytes == exercise.starter.as_bytes()) {
                continue;
            }
            if path.exists() {
                let folder = self.root.join("backups");
                let name =
                    |number| folder.join(format!("{}.{extension}.{number}", exercise.module()));
                let copy = (1..).map(name).find(|copy| !copy.exists()).expect("names never end");
                std::fs::create_dir_all(&folder)
                    .and_then(|()| std::fs::rename(&path, &copy))
                    .with_context(|| format!("cannot keep a copy of {}", path.display()))?;
                copies.push(copy);
            }
        }
        files::write(&self.root.join(exercise.path()), exercise.starter)?;
        Ok(copies)
    }

    /// The files to hand in, by name: the started solutions, and typed answers to problems.
    pub fn work(&self) -> anyhow::Result<BTreeMap<String, Vec<u8>>> {
        let mut work =
            BTreeMap::from_iter(self.started()?.into_iter().map(|it| (it.path(), it.bytes)));
        for entry in self.root.read_dir()? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().to_lowercase();
            if name.starts_with("problem") && entry.path().is_file() {
                work.insert(name, files::read(&entry.path())?);
            }
        }
        Ok(work)
    }

    /// Whether `vendor/` is the `core` that this checker links solutions with.
    pub fn has_current_core(&self) -> bool {
        scaffold::vendored_core().iter().all(|(path, contents)| {
            let found = std::fs::read(self.root.join(path)).unwrap_or_default();
            files::text(&found).as_bytes() == contents
        })
    }

    fn memory(&self) -> PathBuf {
        self.root.join(".phasebook")
    }
}
