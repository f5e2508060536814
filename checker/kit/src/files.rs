//! Reading and writing files so that an error names the file, and a crash leaves no half of one.

use std::fs::{File, Permissions};
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::Context;
use base16ct::lower::encode_string;
use digest_io::IoWrapper;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::bad_input;

/// The largest course file, grade sheet or other text that is read whole.
pub const MAX_TEXT_BYTES: u64 = 16 << 20;

/// How the name of a file begins until it is whole.
const UNFINISHED: &str = ".unfinished-";

/// Replaces the file at once, or not at all. Makes its folder if need be.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> anyhow::Result<()> {
    write_with(path, |file| Ok(file.write_all(contents.as_ref())?))
}

/// As [`write()`], for a file that is made piece by piece.
pub fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut File) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let write = || {
        let path = std::path::absolute(path)?;
        let folder = path.parent().context("it is not a file")?;
        std::fs::create_dir_all(folder)?;
        let usual = Permissions::from_mode(0o666);
        let mut file =
            tempfile::Builder::new().prefix(UNFINISHED).permissions(usual).tempfile_in(folder)?;
        fill(file.as_file_mut())?;
        file.persist(&path)?;
        anyhow::Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Adds a file, by name and contents, to an archive.
pub type AddFile<'a> = dyn FnMut(&str, &[u8]) -> anyhow::Result<()> + 'a;

/// Writes a zip whose bytes depend only on the files that `fill` adds.
pub fn write_zip(
    path: &Path,
    fill: impl FnOnce(&mut AddFile) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    write_with(path, |file| {
        let mut zip = zip::ZipWriter::new(std::io::BufWriter::new(file));
        fill(&mut |name, contents| {
            let is_program = contents.starts_with(b"#!") || contents.starts_with(b"\x7fELF");
            let mode = if is_program { 0o755 } else { 0o644 };
            zip.start_file(name, zip::write::SimpleFileOptions::default().unix_permissions(mode))?;
            Ok(zip.write_all(contents)?)
        })?;
        Ok(zip.finish()?.flush()?)
    })
}

/// Reads at most one byte more than `limit`, so that the caller can tell a file that is too long.
pub fn read_up_to(source: impl Read, limit: u64) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads a file that the user named.
pub fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    let name = path.display();
    let bytes = File::open(path).and_then(|file| read_up_to(file, MAX_TEXT_BYTES));
    let bytes = bytes.map_err(|error| bad_input(format!("cannot read {name}: {error}")))?;
    if bytes.len() as u64 > MAX_TEXT_BYTES {
        return Err(bad_input(format!("{name} is larger than {} MiB", MAX_TEXT_BYTES >> 20)));
    }
    Ok(bytes)
}

/// Text as a person saved it, without the byte-order mark and with plain line ends.
pub fn text(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n")
}

/// Reads a TOML file whose key `format` must be `format`.
pub fn read_toml<T: DeserializeOwned>(path: &Path, format: u32) -> anyhow::Result<T> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        format: u32,
    }
    let text = text(&read(path)?);
    let refuse = |why: &dyn std::fmt::Display| bad_input(format!("{}: {why}", path.display()));
    let found = toml::from_str::<Versioned>(&text).map_err(|error| refuse(&error))?.format;
    if found != format {
        return Err(refuse(&format!("it has format {found}, and this phasebook reads {format}")));
    }
    toml::from_str(&text).map_err(|error| refuse(&error))
}

/// Waits until no other process holds `folder`, and holds it until the result is dropped.
pub fn lock(folder: &Path) -> anyhow::Result<File> {
    let lock = || {
        std::fs::create_dir_all(folder)?;
        let file = File::create(folder.join(".lock"))?;
        file.lock().map(|()| file)
    };
    lock().with_context(|| format!("cannot use the folder {}", folder.display()))
}

/// Removes a folder, if it is there.
pub fn remove_folder(folder: &Path) -> anyhow::Result<()> {
    match std::fs::remove_dir_all(folder) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
        removed => removed.with_context(|| format!("cannot remove {}", folder.display())),
    }
}

/// Removes the half-written files that a killed process left in `folder`.
pub fn remove_unfinished(folder: &Path) -> std::io::Result<()> {
    for entry in folder.read_dir()? {
        let entry = entry?;
        if entry.file_name().to_string_lossy().starts_with(UNFINISHED) {
            std::fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

/// Fails unless `folder` is empty, or is not there.
pub fn ensure_unused(folder: &Path) -> anyhow::Result<()> {
    if folder.is_file() || folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        let folder = folder.display();
        return Err(bad_input(format!("{folder} holds something else; choose a new folder")));
    }
    Ok(())
}

pub fn hash_file(path: &Path) -> std::io::Result<String> {
    let mut hasher = IoWrapper(Sha256::new());
    std::io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(encode_string(&hasher.0.finalize()))
}

/// SHA-256, in hexadecimal.
pub fn hash(bytes: impl AsRef<[u8]>) -> String {
    encode_string(&Sha256::digest(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stored results are filed under hashes, so not even their spelling may change.
    #[test]
    fn hashes_are_those_of_fips_180() {
        let expected = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "abc").unwrap();
        assert_eq!([hash("abc"), hash_file(file.path()).unwrap()], [expected; 2]);
    }
}
