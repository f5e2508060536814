//! Which student a person means by a name or a number.

use std::collections::{BTreeMap, BTreeSet};

use phasebook_kit::bad_input;

use crate::gradebook::Student;
use crate::names;

pub struct Directory<'a> {
    roster: &'a [Student],
    exact: BTreeMap<&'a str, usize>,
    /// By [`names::key`] of the name, of the number, and of both.
    loose: BTreeMap<String, BTreeSet<usize>>,
}

pub enum Meant {
    /// The place in the roster.
    One(usize),
    /// A clause that says who they are.
    Several(String),
    Nobody,
}

impl<'a> Directory<'a> {
    pub fn of(roster: &'a [Student]) -> Self {
        let mut directory = Directory { roster, exact: BTreeMap::new(), loose: BTreeMap::new() };
        for (at, Student { name, lms_id, .. }) in roster.iter().enumerate() {
            directory.exact.insert(name, at);
            let spellings = match lms_id {
                Some(id) => {
                    vec![id.clone(), names::bare(name, id).into(), names::numbered(name, id)]
                }
                None => vec![name.clone()],
            };
            for spelling in spellings {
                directory.loose.entry(names::key(&spelling)).or_default().insert(at);
            }
        }
        directory
    }

    /// An exact name goes first, since two folders may differ only in letter case.
    pub fn look_up(&self, name: &str) -> Meant {
        if let Some(&at) = self.exact.get(names::tidy(name).as_str()) {
            return Meant::One(at);
        }
        match Vec::from_iter(self.loose.get(&names::key(name)).into_iter().flatten())[..] {
            [] => Meant::Nobody,
            [&at] => Meant::One(at),
            ref several => {
                let bearers = Vec::from_iter(several.iter().map(|&&at| &*self.roster[at].name));
                Meant::Several(format!("`{}` could be {}", names::tidy(name), bearers.join(" or ")))
            }
        }
    }

    pub fn find(&self, name: &str) -> anyhow::Result<&'a Student> {
        match self.look_up(name) {
            Meant::One(at) => Ok(&self.roster[at]),
            Meant::Several(doubt) => Err(bad_input(doubt)),
            Meant::Nobody => Err(bad_input(format!(
                "no submission is from `{name}`; give a name from grades.csv, or an LMS number"
            ))),
        }
    }

    /// Whether another student's name differs from this one only in its spelling.
    pub fn has_twin(&self, student: &Student) -> bool {
        self.loose[&names::key(&student.name)].len() > 1
    }
}
