//! Finding each student's files in a download, however it is laid out.
//!
//! No archive is ever unpacked onto the disk, and no link is followed: the few files that are
//! graded are read into memory. Every entry is accounted for.

mod archive;
mod collect;
mod layout;

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use phasebook_kit::bad_input;
use zip::ZipArchive;

pub use collect::{Collected, Fate, Found, Wanted};

pub struct Download {
    /// In the order of their names.
    pub submissions: Vec<Submission>,
    /// Entries that belong to no student, each with the reason.
    pub strays: Vec<Fate>,
    zip: Option<Mutex<ZipArchive<BufReader<File>>>>,
}

#[derive(Default)]
pub struct Submission {
    /// Unique in the download.
    pub student: String,
    pub lms_id: Option<String>,
    /// What a file's name must begin with, for the LMS to give it to this student.
    pub feedback_prefix: String,
    /// Whether Canvas says that it is late.
    pub is_flagged_late: bool,
    entries: Vec<Entry>,
}

struct Entry {
    /// With `/` between its parts. Within a submission, it starts below the student's folder.
    path: String,
    source: Source,
}

enum Source {
    Disk(PathBuf),
    Zip(usize),
    /// A folder that is empty, or that was not looked into.
    Folder,
    /// A link, a device or the like.
    Special,
    Unreadable(String),
}

impl Download {
    /// `leave_out` are our own files, which may be among the submissions.
    pub fn open(path: &Path, wanted: &[Wanted], leave_out: &[&Path]) -> anyhow::Result<Download> {
        let refuse = |why: &dyn std::fmt::Display| bad_input(format!("{}: {why}", path.display()));
        let root = path.canonicalize().map_err(|error| refuse(&error))?;
        let (entries, zip) = if root.is_dir() {
            let leave_out: Vec<_> = leave_out.iter().flat_map(|path| path.canonicalize()).collect();
            (list_folder(&root, &leave_out), None)
        } else {
            let file = File::open(&root).map_err(|error| refuse(&error))?;
            let mut zip = archive::open_zip(file).map_err(|error| {
                refuse(&format!("it is neither a folder nor a zip that can be read: {error}"))
            })?;
            let entries = (0..zip.len()).map(|index| archive::zip_entry(&mut zip, index));
            (entries.collect::<Result<_, _>>().map_err(|error| refuse(&error))?, Some(zip.into()))
        };
        let (submissions, strays) = layout::group(entries, wanted).map_err(|why| refuse(&why))?;
        Ok(Download { submissions, strays, zip })
    }

    /// A folder that is all one student's.
    pub fn of_one(folder: &Path) -> anyhow::Result<Download> {
        anyhow::ensure!(folder.is_dir(), "{} is not a folder", folder.display());
        let entries = list_folder(&folder.canonicalize()?, &[]);
        let submission = Submission { student: "you".into(), entries, ..Submission::default() };
        Ok(Download { submissions: vec![submission], strays: Vec::new(), zip: None })
    }

    fn read(
        &self,
        source: &Source,
        with: &mut dyn FnMut(&mut dyn Read) -> std::io::Result<()>,
    ) -> std::io::Result<()> {
        match (source, &self.zip) {
            (Source::Disk(path), _) => with(&mut File::open(path)?),
            (Source::Zip(index), Some(zip)) => {
                with(&mut zip.lock().expect("reading does not panic").by_index(*index)?)
            }
            _ => unreachable!("only files are read"),
        }
    }
}

fn list_folder(root: &Path, leave_out: &[PathBuf]) -> Vec<Entry> {
    let relative =
        |path: &Path| path.strip_prefix(root).unwrap_or(path).to_string_lossy().into_owned();
    // Without `max_open`, each level of a deep folder would take a file descriptor.
    let walk =
        walkdir::WalkDir::new(root).min_depth(1).max_open(16).sort_by_file_name().into_iter();
    let mut walk = walk.filter_entry(|entry| !leave_out.iter().any(|ours| ours == entry.path()));
    let mut entries = Vec::new();
    while let Some(next) = walk.next() {
        entries.push(match next {
            Ok(entry) => {
                let source = match entry.file_type() {
                    kind if kind.is_file() => Source::Disk(entry.path().to_owned()),
                    kind if kind.is_dir() => Source::Folder,
                    _ => Source::Special,
                };
                let is_clutter = collect::is_clutter_folder(&entry.file_name().to_string_lossy());
                if entry.file_type().is_dir() && entry.depth() > 1 && is_clutter {
                    walk.skip_current_dir();
                }
                Entry { path: relative(entry.path()), source }
            }
            Err(error) => {
                let path = relative(error.path().unwrap_or(root));
                let cause = error.io_error().map(ToString::to_string).unwrap_or_default();
                Entry { path, source: Source::Unreadable(cause) }
            }
        });
    }
    entries
}
