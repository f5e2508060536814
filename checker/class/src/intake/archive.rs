//! Looking through the archives inside a submission, within limits.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};

use zip::ZipArchive;

use super::{Entry, Source};

/// The largest zip inside a submission. It is copied to a temporary file, to be read out of order.
const MAX_ZIP_BYTES: u64 = 512 << 20;

/// How much may be unpacked, and how many entries looked at, in one submission.
const MAX_UNPACKED_BYTES: u64 = 2 << 30;
const MAX_ENTRIES: u32 = 100_000;

/// Names in a tar file are read into memory whole, however long they claim to be.
const MAX_TAR_HEADER_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Zip,
    Tar,
    TarGz,
    /// One that we cannot open.
    Other,
}

/// What one submission may still use up.
pub struct Budget {
    bytes: Cell<u64>,
    entries: Cell<u32>,
}

/// Is given each entry's path, and its contents if it is a plain file.
pub type Visit<'a> = dyn FnMut(&str, Option<&mut dyn Read>) -> io::Result<()> + 'a;

impl Format {
    pub fn of(name: &str) -> Option<Format> {
        // Only the last extension, since Canvas renames a second `work.tar.gz` to `work.tar-1.gz`.
        match name.rsplit_once('.')?.1.to_lowercase().as_str() {
            "zip" => Some(Format::Zip),
            "tar" => Some(Format::Tar),
            "gz" | "tgz" => Some(Format::TarGz),
            "7z" | "rar" | "xz" | "bz2" | "zst" => Some(Format::Other),
            _ => None,
        }
    }

    pub fn visit(
        self,
        archive: &mut dyn Read,
        budget: &Budget,
        visit: &mut Visit,
    ) -> io::Result<()> {
        match self {
            Format::Zip => visit_zip(archive, budget, visit),
            Format::Tar => visit_tar(archive, budget, visit),
            Format::TarGz => visit_tar(flate2::read::MultiGzDecoder::new(archive), budget, visit),
            Format::Other => Err(io::Error::other("only zip, tar and tar.gz can be opened")),
        }
    }
}

fn visit_zip(archive: &mut dyn Read, budget: &Budget, visit: &mut Visit) -> io::Result<()> {
    let mut copy = tempfile::tempfile()?;
    let mut archive = Metered { inner: archive, left: &budget.bytes }.take(MAX_ZIP_BYTES + 1);
    if io::copy(&mut archive, &mut copy)? > MAX_ZIP_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MiB", MAX_ZIP_BYTES >> 20)));
    }
    let mut zip = open_zip(copy)?;
    for index in 0..zip.len() {
        budget.count_entry()?;
        let Entry { path, source } = zip_entry(&mut zip, index)?;
        match source {
            Source::Zip(_) => {
                visit(
                    &path,
                    Some(&mut Metered { inner: zip.by_index(index)?, left: &budget.bytes }),
                )?;
            }
            Source::Special => visit(&path, None)?,
            _ => {}
        }
    }
    Ok(())
}

fn visit_tar(archive: impl Read, budget: &Budget, visit: &mut Visit) -> io::Result<()> {
    let until_contents = Cell::new(MAX_TAR_HEADER_BYTES);
    let inner = Metered { inner: archive, left: &budget.bytes };
    let mut tar = tar::Archive::new(Metered { inner, left: &until_contents });
    for entry in tar.entries()? {
        budget.count_entry()?;
        let mut entry = entry?;
        until_contents.set(u64::MAX);
        let path = plain_path(&String::from_utf8_lossy(&entry.path_bytes()));
        match entry.header().entry_type() {
            kind if kind.is_file() => visit(&path, Some(&mut entry))?,
            kind if kind.is_dir() || kind.is_pax_global_extensions() => {}
            _ => visit(&path, None)?,
        }
        io::copy(
            &mut Metered { inner: entry, left: &Cell::new(budget.bytes.get()) },
            &mut io::sink(),
        )?;
        until_contents.set(MAX_TAR_HEADER_BYTES);
    }
    Ok(())
}

pub(super) fn open_zip(file: File) -> io::Result<ZipArchive<BufReader<File>>> {
    let zip = ZipArchive::new(BufReader::new(file))?;
    // Only the last of them could be read, and that would be a silent choice.
    if zip.has_duplicate_names() {
        return Err(io::Error::other("two of its entries have the same name; unpack it by hand"));
    }
    Ok(zip)
}

pub(super) fn zip_entry(zip: &mut ZipArchive<impl Read + Seek>, index: usize) -> io::Result<Entry> {
    let file = zip.by_index_raw(index)?;
    // Many tools write UTF-8 without saying so.
    let path = match str::from_utf8(file.name_raw()) {
        Ok(name) => plain_path(name),
        Err(_) => plain_path(&file.name()?),
    };
    let source = match () {
        _ if file.is_dir() => Source::Folder,
        _ if file.is_symlink() => Source::Special,
        _ => Source::Zip(index),
    };
    Ok(Entry { path, source })
}

/// The path only ever names an entry in reports. Nothing is written there.
fn plain_path(path: &str) -> String {
    let parts = path.split(['/', '\\']).filter(|part| !["", ".", ".."].contains(part));
    parts.collect::<Vec<_>>().join("/")
}

impl Budget {
    pub fn new() -> Budget {
        Budget { bytes: Cell::new(MAX_UNPACKED_BYTES), entries: Cell::new(MAX_ENTRIES) }
    }

    fn count_entry(&self) -> io::Result<()> {
        let left = self.entries.get().checked_sub(1);
        let too_many = || io::Error::other(format!("it has more than {MAX_ENTRIES} entries"));
        left.map(|left| self.entries.set(left)).ok_or_else(too_many)
    }
}

/// Fails once more has been read than is left.
struct Metered<'a, R> {
    inner: R,
    left: &'a Cell<u64>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        let left = self.left.get().checked_sub(length as u64);
        self.left.set(left.unwrap_or(0));
        left.map(|_| length).ok_or_else(|| io::Error::other("it unpacks to too much"))
    }
}
