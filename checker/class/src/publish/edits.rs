//! Keeping what the instructor has typed into the files that publishing replaces.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use phasebook_kit::files;

/// Each file's hash, as it was written. It is absent while they are being replaced, so that a run
/// that was killed then leaves nothing that looks edited.
const HASHES: &str = "state/published.json";

const EDITABLE: [&str; 4] = ["sheet.csv", "grades.csv", "files.csv", "feedback"];

/// Keeps a copy of each file that is not as it was published. Returns a note if there are any.
pub fn rescue(folder: &Path) -> anyhow::Result<Option<String>> {
    let json = std::fs::read(folder.join(HASHES)).unwrap_or_default();
    let Ok(published) = serde_json::from_slice::<BTreeMap<PathBuf, String>>(&json) else {
        return Ok(None);
    };
    let hashes = hashes(folder)?;
    let edited = hashes.iter().filter(|&(path, hash)| published.get(path) != Some(hash));
    let note = shelve(folder, &Vec::from_iter(edited.map(|(path, _)| path.as_path())))?;
    std::fs::remove_file(folder.join(HASHES))?;
    Ok(note)
}

/// Copies files that are about to be replaced into a new folder. Returns a note if there are any.
pub fn shelve(folder: &Path, paths: &[&Path]) -> anyhow::Result<Option<String>> {
    let mut shelves = (1..).map(|number| folder.join(format!("edited/{number}")));
    let shelf = shelves.find(|shelf| !shelf.exists()).expect("numbers never end");
    for path in paths {
        files::write(&shelf.join(path), std::fs::read(folder.join(path))?)?;
    }
    let names = Vec::from_iter(paths.iter().map(|path| path.display().to_string())).join(", ");
    Ok((!paths.is_empty())
        .then(|| format!("written anew, with your edits kept in {}: {names}", shelf.display())))
}

pub fn remember(folder: &Path) -> anyhow::Result<()> {
    files::write(&folder.join(HASHES), serde_json::to_vec(&hashes(folder)?)?)
}

fn hashes(folder: &Path) -> anyhow::Result<BTreeMap<PathBuf, String>> {
    let entries = EDITABLE.iter().flat_map(|name| walkdir::WalkDir::new(folder.join(name)));
    let paths = entries.flatten().map(walkdir::DirEntry::into_path).filter(|path| path.is_file());
    paths
        .map(|path| Ok((path.strip_prefix(folder)?.to_owned(), files::hash_file(&path)?)))
        .collect()
}
