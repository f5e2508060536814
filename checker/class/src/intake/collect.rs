//! Picking the files to grade out of one submission.

use std::collections::BTreeSet;
use std::io::{self, Read};

use phasebook_exercises::Exercise;
use phasebook_kit::{Rules, Solution, files};
use serde::{Deserialize, Serialize};

use super::archive::{Budget, Format};
use super::{Download, Source, Submission};
use crate::{Adjustment, names};

const MAX_ARCHIVE_DEPTH: usize = 3;

/// Past this many of a submission's entries, those that do not matter are only counted.
const MAX_LISTED_ENTRIES: usize = 200;

/// How many different files may claim to be one exercise's.
const MAX_CANDIDATES: usize = 8;

// The fates that decide whether the instructor can choose an entry.
pub(super) const CLUTTER: &str = "clutter";
const OPENED: &str = "opened";
const LINK: &str = "a link or a device, not followed";
const UNREADABLE: &str = "unreadable";
const UNWANTED: &str = "not asked for";

/// A file that the assignment asks for.
pub struct Wanted {
    pub id: String,
    pub extensions: Vec<String>,
    /// A file that still says this is no attempt.
    pub starter: &'static str,
}

pub struct Collected {
    /// For each wanted file.
    pub found: Vec<Found>,
    pub fates: Vec<Fate>,
    /// What the instructor should know.
    pub notes: Vec<String>,
}

pub enum Found {
    Nothing,
    One {
        extension: String,
        bytes: Vec<u8>,
    },
    /// Only the instructor can say what is to be graded; with the reason.
    Unclear(String),
}

/// What became of an entry.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fate {
    pub entry: String,
    pub fate: String,
}

struct Candidate {
    path: String,
    extension: String,
    bytes: Vec<u8>,
}

struct Collector<'a> {
    wanted: &'a [Wanted],
    /// The instructor's choice of files.
    choice: &'a Adjustment,
    candidates: Vec<Vec<Candidate>>,
    fates: BTreeSet<Fate>,
    unlisted: usize,
    notes: BTreeSet<String>,
    /// Why part of the submission could not be looked at.
    unread: Option<String>,
    /// For each wanted file, why another that may have been meant for it does not count.
    near_misses: Vec<Option<String>>,
}

impl Download {
    pub fn collect(
        &self,
        submission: &Submission,
        wanted: &[Wanted],
        choice: &Adjustment,
    ) -> Collected {
        let mut collector = Collector {
            wanted,
            choice,
            candidates: wanted.iter().map(|_| Vec::new()).collect(),
            fates: BTreeSet::new(),
            unlisted: 0,
            notes: BTreeSet::new(),
            unread: None,
            near_misses: vec![None; wanted.len()],
        };
        let budget = Budget::new();
        for entry in &submission.entries {
            let path = names::tidy(&entry.path);
            let looked = match &entry.source {
                Source::Folder => Ok(_ = collector.is_clutter(&format!("{path}/"))),
                Source::Special => collector.look_at(&path, None, &budget, 0),
                Source::Unreadable(cause) => Err(io::Error::other(cause.clone())),
                file => {
                    self.read(file, &mut |file| collector.look_at(&path, Some(file), &budget, 0))
                }
            };
            if let Err(error) = looked {
                let cause = names::tidy(&error.to_string());
                collector.fates.insert(Fate::new(&path, format!("{UNREADABLE}: {cause}")));
                collector.notes.insert(format!("{path} cannot be read: {cause}"));
                collector.unread = Some(format!("{path} cannot be read: {cause}"));
            }
        }
        collector.finish()
    }
}

impl Collector<'_> {
    fn look_at(
        &mut self,
        path: &str,
        contents: Option<&mut dyn Read>,
        budget: &Budget,
        depth: usize,
    ) -> io::Result<()> {
        if self.is_clutter(path) {
            return Ok(());
        }
        let name = path.rsplit('/').next().unwrap_or(path);
        let Some(contents) = contents else {
            self.notes.insert("a link or a device was not followed".into());
            self.list(path, LINK);
            return Ok(());
        };
        if let Some(format) = Format::of(name) {
            if depth == MAX_ARCHIVE_DEPTH {
                return Err(io::Error::other(format!("it nests more than {depth} archives")));
            }
            self.list(path, OPENED);
            return format.visit(contents, budget, &mut |inner, contents| {
                self.look_at(&format!("{path}/{}", names::tidy(inner)), contents, budget, depth + 1)
            });
        }
        let mut wanted = self.wanted.iter().enumerate();
        let claim = match self.choice.answers.get(path) {
            Some(id) => wanted.find(|(_, it)| it.id == *id).map(|(at, it)| (at, it.read_as(name))),
            None => wanted.find_map(|(at, it)| Some((at, it.extension_of(name)?))),
        };
        match claim {
            Some((index, extension)) => {
                let bytes = files::read_up_to(contents, Solution::MAX_BYTES)?;
                self.consider(
                    index,
                    Candidate { path: path.into(), extension: extension.into(), bytes },
                );
            }
            None => {
                for (wanted, near_miss) in self.wanted.iter().zip(&mut self.near_misses) {
                    if near_miss.is_none() {
                        let why = wanted.near_miss(name);
                        *near_miss = why.map(|why| format!("{path} was not graded: {why}"));
                    }
                }
                self.list(path, UNWANTED);
            }
        }
        Ok(())
    }

    /// Lists a folder of clutter once, whatever it holds.
    fn is_clutter(&mut self, path: &str) -> bool {
        let parts: Vec<&str> = path.split('/').collect();
        let (name, folders) = parts.split_last().expect("splitting gives a part");
        let end = folders.iter().position(|folder| is_clutter_folder(folder));
        let clutter = match end {
            Some(end) => parts[..=end].join("/") + "/",
            None if is_clutter_file(name) => path.to_owned(),
            None => return false,
        };
        self.list(&clutter, CLUTTER);
        true
    }

    fn consider(&mut self, index: usize, new: Candidate) {
        let (text, rivals) = (files::text(&new.bytes), &mut self.candidates[index]);
        let twin = rivals.iter().find(|rival| files::text(&rival.bytes) == text);
        let fate = match twin {
            _ if self.choice.chosen.contains(&new.path) => return rivals.push(new),
            _ if Solution::is_untouched(&text, self.wanted[index].starter) => "not started".into(),
            Some(twin) => format!("the same as {}", twin.path),
            None if rivals.len() < MAX_CANDIDATES => return rivals.push(new),
            None => "one of too many candidates".into(),
        };
        self.list(&new.path, &fate);
    }

    fn list(&mut self, path: &str, fate: &str) {
        let fate = Fate::new(path, fate);
        if self.fates.len() < MAX_LISTED_ENTRIES {
            self.fates.insert(fate);
        } else if !self.fates.contains(&fate) {
            self.unlisted += 1;
        }
    }

    fn finish(mut self) -> Collected {
        let candidates = std::mem::take(&mut self.candidates);
        let found: Vec<_> =
            self.wanted.iter().zip(candidates).map(|(it, all)| self.decide(it, all)).collect();
        let missing =
            found.iter().zip(self.near_misses).filter(|(it, _)| matches!(it, Found::Nothing));
        self.notes.extend(missing.filter_map(|(_, near_miss)| near_miss));
        let mut fates = Vec::from_iter(self.fates);
        if self.unlisted > 0 {
            fates.push(Fate::new(&format!("{} more entries", self.unlisted), "not graded"));
        }
        Collected { found, fates, notes: self.notes.into_iter().collect() }
    }

    fn decide(&mut self, Wanted { id, .. }: &Wanted, mut candidates: Vec<Candidate>) -> Found {
        // The latest choice comes first.
        let place = |path: &String| candidates.iter().position(|it| it.path == *path);
        if let Some(at) = self.choice.chosen.iter().find_map(place) {
            let chosen = candidates.swap_remove(at);
            let others = std::mem::replace(&mut candidates, vec![chosen]);
            self.fates.extend(others.iter().map(|it| Fate::new(&it.path, "not the one chosen")));
        }
        if candidates.len() > 1 {
            let paths: Vec<_> = candidates.iter().map(|candidate| &*candidate.path).collect();
            self.fates.extend(paths.iter().map(|path| Fate::new(path, format!("perhaps {id}"))));
            return Found::Unclear(format!("several files could be `{id}`: {}", paths.join(", ")));
        }
        let Some(Candidate { path, extension, bytes }) = candidates.pop() else {
            return self.unread.clone().map_or(Found::Nothing, Found::Unclear);
        };
        self.fates.insert(Fate::new(&path, format!("graded as {id}")));
        Found::One { extension, bytes }
    }
}

impl Wanted {
    pub fn exercise(exercise: &Exercise, rules: &Rules) -> Wanted {
        let extensions = Solution::extensions(exercise, rules).into_iter().map(String::from);
        Wanted {
            id: exercise.id.into(),
            extensions: extensions.collect(),
            starter: exercise.starter,
        }
    }

    /// The extension of the file `name`, if it is this one as people and systems rename it:
    /// `FirstFollow.RS`, `first_follow-2.rs`, `first_follow (1).rs`, `first_follow.rs.txt`.
    pub(super) fn extension_of(&self, name: &str) -> Option<&str> {
        let name = name.to_lowercase();
        let letters = |text: &str| text.replace(['_', '-', ' '], "");
        self.extensions.iter().map(String::as_str).find(|extension| {
            let ending = format!(".{}", extension.to_lowercase());
            let stem = name.strip_suffix(&ending).or(name.strip_suffix(&(ending + ".txt")));
            stem.is_some_and(|stem| {
                [stem, without_copy_mark(stem)]
                    .iter()
                    .any(|stem| letters(stem) == letters(&self.id))
            })
        })
    }

    /// Why the file `name` is not this one, if either its stem or its extension is right.
    fn near_miss(&self, name: &str) -> Option<String> {
        let name = name.to_lowercase();
        let (stem, extension) = name.rsplit_once('.')?;
        let has_other_use =
            || ["lib", "readme"].contains(&stem) || phasebook_exercises::find(stem).is_ok();
        if self.extension_of(&format!("{stem}.{}", self.extensions[0])).is_some() {
            Some(format!("`{}` takes only .{}", self.id, self.extensions.join(" or .")))
        } else if self.extensions.iter().any(|it| it == extension) && !has_other_use() {
            Some("no exercise has that name".into())
        } else {
            None
        }
    }

    /// The extension that the file `name` counts as, if it is this one under any name at all.
    fn read_as(&self, name: &str) -> &str {
        let renamed = format!("{}.{}", self.id, name.rsplit('.').next().unwrap_or_default());
        self.extension_of(&renamed).unwrap_or(&self.extensions[0])
    }
}

fn without_copy_mark(mut stem: &str) -> &str {
    loop {
        let numberless = stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == ')');
        let unnumbered = numberless.strip_suffix(['-', '(', ' ']).filter(|_| numberless != stem);
        let marks = [" copy", " kopie", " -", " "];
        match unnumbered.or_else(|| marks.iter().find_map(|mark| stem.strip_suffix(mark))) {
            Some(shorter) => stem = shorter,
            None => return stem,
        }
    }
}

/// Folders whose files are never solutions, although they may be named like them.
pub(super) fn is_clutter_folder(name: &str) -> bool {
    let clutter = ["__macosx", "target", "vendor", "backups", "tests", "benches", "node_modules"];
    name.starts_with('.') || clutter.contains(&name.to_lowercase().as_str())
}

pub(super) fn is_clutter_file(name: &str) -> bool {
    name.starts_with(['.', '#'])
        || ["~", ".bak", ".orig", ".swp"].iter().any(|ending| name.ends_with(ending))
        || ["thumbs.db", "desktop.ini"].contains(&name.to_lowercase().as_str())
}

impl Fate {
    pub(super) fn new(entry: &str, fate: impl Into<String>) -> Fate {
        Fate { entry: names::tidy(entry), fate: fate.into() }
    }

    pub fn is_clutter(&self) -> bool {
        self.fate == CLUTTER
    }

    pub fn is_plain_file(&self) -> bool {
        ![CLUTTER, OPENED, LINK, UNREADABLE].iter().any(|fate| self.fate.starts_with(fate))
    }

    pub fn is_unwanted(&self) -> bool {
        self.fate == UNWANTED
    }
}
