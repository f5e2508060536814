//! The course file, and the assignment that one run grades.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::tz::TimeZone;
use phasebook_exercises::Exercise;
use phasebook_judge::marking::ExtraCase;
use phasebook_kit::{Language, Limits, PUBLIC_SEED, Rules, bad_input, exam, files};
use serde::{Deserialize, Serialize};

use crate::lateness::{Deadlines, LatePolicy, read_time};
use crate::problem::{ProblemTable, SetProblem};

const FORMAT: u32 = 1;

const MAX_WEIGHT: f64 = 1e6;

/// All that decides a mark, checked.
#[derive(Clone)]
pub struct Assignment {
    pub name: String,
    /// In the order of the course, each with its weight.
    pub exercises: Vec<(&'static Exercise, f64)>,
    pub seed: u64,
    pub rules: Rules,
    /// The instructor's own cases, by exercise.
    pub extra: BTreeMap<String, Vec<ExtraCase>>,
    pub(crate) problems: Vec<SetProblem>,
    pub(crate) zone: Option<TimeZone>,
    pub(crate) deadlines: Option<Deadlines>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct CourseFile {
    format: u32,
    seed: u64,
    timezone: Option<String>,
    #[serde(default)]
    limits: Limits,
    #[serde(default)]
    languages: BTreeMap<String, Language>,
    #[serde(default, skip_serializing)]
    late: LatePolicy,
    assignment: Vec<AssignmentTable>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct AssignmentTable {
    name: String,
    #[serde(default)]
    exercises: BTreeMap<String, f64>,
    #[serde(default, skip_serializing)]
    problems: BTreeMap<String, ProblemTable>,
    /// A TOML date and time, or a string that holds one.
    deadline: Option<toml::Value>,
    #[serde(skip_serializing)]
    late: Option<LatePolicy>,
    #[serde(default, skip_serializing)]
    extensions: BTreeMap<String, toml::Value>,
    #[serde(default)]
    cases: Vec<CaseTable>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct CaseTable {
    exercise: String,
    skill: String,
    text: String,
}

impl Assignment {
    /// Every exercise with weight 1, on the public seed.
    pub fn without_course() -> Assignment {
        Assignment {
            name: "exercises".into(),
            exercises: phasebook_exercises::all().iter().map(|exercise| (exercise, 1.0)).collect(),
            seed: PUBLIC_SEED,
            rules: Rules::default(),
            extra: BTreeMap::new(),
            problems: Vec::new(),
            zone: None,
            deadlines: None,
        }
    }

    /// Reads one assignment of a course file. It needs no name if it is the only one.
    pub fn read(path: &Path, name: Option<&str>) -> anyhow::Result<Assignment> {
        let course: CourseFile = files::read_toml(path, FORMAT)?;
        let table =
            course.choose(name).map_err(|why| bad_input(format!("{}: {why}", path.display())))?;
        course.checked(table, path)
    }

    pub fn read_all(path: &Path) -> anyhow::Result<Vec<Assignment>> {
        let course: CourseFile = files::read_toml(path, FORMAT)?;
        course.assignment.iter().map(|table| course.checked(table, path)).collect()
    }

    /// Each exercise's and problem's id, with its weight.
    pub fn weights(&self) -> Vec<(String, f64)> {
        let exercises = self.exercises.iter().map(|(it, weight)| (it.id.to_owned(), *weight));
        exercises.chain(self.problems.iter().map(|it| (it.id(), it.weight))).collect()
    }

    /// The deadline, in the course's time zone.
    pub fn deadline(&self) -> Option<String> {
        let deadline = self.deadlines.as_ref()?.deadline;
        let deadline = deadline.to_zoned_datetime(self.zone.clone().unwrap_or(TimeZone::UTC));
        Some(deadline.strftime("%a %F %T %Z").to_string())
    }

    /// What is allowed, but may well be a slip.
    pub fn doubts(&self) -> Vec<String> {
        let Some(Deadlines { deadline, extensions, .. }) = &self.deadlines else {
            return Vec::new();
        };
        let too_early = extensions.iter().filter(|(_, until)| until < deadline);
        let doubt = |(name, _): &_| {
            format!("the extension for `{name}` ends before the deadline, so it has no effect")
        };
        too_early.map(doubt).collect()
    }

    /// The text of a new course file, with a secret seed.
    pub fn new_course_file() -> anyhow::Result<String> {
        // TOML's integers are signed.
        let seed = getrandom::u64().map_err(anyhow::Error::msg)? >> 1;
        Ok(include_str!("../template/course.toml")
            .replace("SEED", &seed.to_string())
            .replace("TIMEZONE", TimeZone::system().iana_name().unwrap_or("UTC")))
    }

    /// Keeps only the named exercises, and no problems. No names keep all.
    pub fn restrict(&mut self, names: &[String]) -> Result<(), String> {
        if !names.is_empty() {
            let weighed = phasebook_exercises::select(names)?.into_iter().map(|exercise| {
                let found = self.exercises.iter().find(|(own, _)| own.id == exercise.id);
                found.copied().ok_or_else(|| format!("`{}` has no `{}`", self.name, exercise.id))
            });
            self.exercises = weighed.collect::<Result<_, _>>()?;
            self.problems.clear();
        }
        Ok(())
    }

    /// The same, without the seed and the instructor's cases.
    pub fn without_secrets(&self) -> Assignment {
        Assignment { seed: PUBLIC_SEED, extra: BTreeMap::new(), ..self.clone() }
    }

    /// A course file of just this assignment, without its deadlines, which name students.
    pub(crate) fn to_course_file(&self) -> anyhow::Result<String> {
        if !self.problems.is_empty() {
            let advice = "only `grade` marks problems; leave them out by naming the --exercises";
            return Err(bad_input(advice));
        }
        let mut table = AssignmentTable { name: self.name.clone(), ..AssignmentTable::default() };
        for (Exercise { id, .. }, weight) in &self.exercises {
            table.exercises.insert(id.to_string(), *weight);
            for ExtraCase { skill, text } in self.extra.get(*id).into_iter().flatten().cloned() {
                table.cases.push(CaseTable { exercise: id.to_string(), skill, text });
            }
        }
        let Rules { limits, languages } = self.rules.clone();
        let (seed, late, assignment) = (self.seed, LatePolicy::default(), vec![table]);
        let course = CourseFile {
            format: FORMAT,
            seed,
            timezone: None,
            limits,
            languages,
            late,
            assignment,
        };
        Ok(toml::to_string(&course)?)
    }
}

impl CourseFile {
    fn choose(&self, name: Option<&str>) -> Result<&AssignmentTable, String> {
        let is_meant = |table: &&AssignmentTable| {
            name.is_none_or(|name| crate::names::key(name) == crate::names::key(&table.name))
        };
        match self.assignment.iter().filter(is_meant).collect::<Vec<_>>()[..] {
            [only] => Ok(only),
            ref found => {
                let names: Vec<_> = self.assignment.iter().map(|table| &*table.name).collect();
                let unknown = name.filter(|_| found.is_empty());
                let unknown = unknown.map_or_default(|it| format!("it has no `{it}`; "));
                Err(format!(
                    "{unknown}choose one assignment with --assignment: {}",
                    names.join(", ")
                ))
            }
        }
    }

    fn checked(&self, table: &AssignmentTable, path: &Path) -> anyhow::Result<Assignment> {
        let (path, name) = (path.display(), &table.name);
        self.assignment(table)
            .map_err(|why| bad_input(format!("{path}: assignment `{name}`: {why}")))
    }

    fn assignment(&self, table: &AssignmentTable) -> Result<Assignment, String> {
        let zone = self.timezone.as_deref().map(TimeZone::get).transpose();
        let zone = zone.map_err(|error| format!("timezone: {error}"))?;
        let exercises = table.weighed_exercises()?;
        let mut extra = BTreeMap::<_, Vec<_>>::new();
        for case in &table.cases {
            let (exercise, case) = case.checked(&exercises)?;
            extra.entry(exercise.id.to_owned()).or_default().push(case);
        }
        Ok(Assignment {
            name: table.name.clone(),
            exercises,
            seed: self.seed,
            rules: Rules { limits: self.limits, languages: self.languages.clone() },
            extra,
            problems: table.problems()?,
            deadlines: table.deadlines(table.late.unwrap_or(self.late), zone.as_ref())?,
            zone,
        })
    }
}

impl AssignmentTable {
    fn weighed_exercises(&self) -> Result<Vec<(&'static Exercise, f64)>, String> {
        let mut weights = BTreeMap::new();
        for (name, &weight) in &self.exercises {
            check_weight(name, weight)?;
            if weights.insert(phasebook_exercises::find(name)?.id, weight).is_some() {
                return Err(format!("it names `{name}` twice"));
            }
        }
        if weights.is_empty() && self.problems.is_empty() {
            return Err("it has no exercises and no problems".into());
        }
        let all = phasebook_exercises::all().iter();
        Ok(all.filter_map(|exercise| Some((exercise, *weights.get(exercise.id)?))).collect())
    }

    fn problems(&self) -> Result<Vec<SetProblem>, String> {
        let checked = self.problems.iter().map(|(kind, table)| {
            let problem = SetProblem::new(kind, table)?;
            check_weight(kind, problem.weight).map(|()| problem)
        });
        checked.collect()
    }

    fn deadlines(
        &self,
        policy: LatePolicy,
        zone: Option<&TimeZone>,
    ) -> Result<Option<Deadlines>, String> {
        let time = |value: &toml::Value| match value {
            toml::Value::String(text) => read_time(text, zone),
            toml::Value::Datetime(time) => read_time(&time.to_string(), zone),
            other => Err(format!("{other} is not a date and time")),
        };
        let Some(deadline) = &self.deadline else {
            let is_sound = self.extensions.is_empty();
            return if is_sound {
                Ok(None)
            } else {
                Err("it has extensions but no deadline".into())
            };
        };
        if !(0.0..=100.0).contains(&policy.percent_per_day) {
            return Err("percent-per-day must be from 0 to 100".into());
        }
        let extensions =
            self.extensions.iter().map(|(name, until)| Ok((name.clone(), time(until)?)));
        let extensions = extensions.collect::<Result<_, String>>()?;
        Ok(Some(Deadlines { deadline: time(deadline)?, extensions, policy }))
    }
}

fn check_weight(name: &str, weight: f64) -> Result<(), String> {
    let is_sound = (0.0..=MAX_WEIGHT).contains(&weight);
    is_sound.then_some(()).ok_or(format!("the weight of `{name}` must be from 0 to {MAX_WEIGHT}"))
}

impl CaseTable {
    fn checked(
        &self,
        among: &[(&'static Exercise, f64)],
    ) -> Result<(&'static Exercise, ExtraCase), String> {
        let exercise = phasebook_exercises::find(&self.exercise)?;
        let (id, CaseTable { skill, text, .. }) = (exercise.id, self);
        if among.iter().all(|(own, _)| own.id != id) {
            return Err(format!("it has a case of `{id}`, which is not among its exercises"));
        }
        let exam = exam(exercise).map_err(|fault| fault.0)?;
        let skills: Vec<_> = exam.skills.iter().map(|skill| skill.name).collect();
        if !skills.contains(&skill.as_str()) {
            return Err(format!("`{id}` has no skill `{skill}`, but: {}", skills.join("; ")));
        }
        (exam.pose)(text).map_err(|why| format!("this is no case of `{id}`: {why}\n{text}"))?;
        Ok((exercise, ExtraCase { skill: skill.clone(), text: text.clone() }))
    }
}
