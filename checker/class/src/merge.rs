//! Joining the shards of one run.

use std::path::{Path, PathBuf};

use phasebook_kit::bad_input;

use crate::gradebook::Run;
use crate::{Gradebook, Published, Shard};

/// Joins the folders of all of a run's shards into `out`.
pub fn merge(folders: &[PathBuf], out: &Path) -> anyhow::Result<Published> {
    let mut shards = Vec::new();
    for folder in folders {
        if out.exists() && folder.canonicalize().ok() == out.canonicalize().ok() {
            return Err(bad_input(format!("{} is one of the shards", out.display())));
        }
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
    }
    let adjustments = Vec::from_iter(shards.iter().map(|(.., book)| &book.adjustments));
    merged.adjustments.adopt(&adjustments, &whole)?;
    merged.finish(&whole)?;
    merged.publish()
}
