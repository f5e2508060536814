//! The text of the course, embedded so that `phasebook serve` needs no checkout.

static FOLDER: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR");

/// One of the book's files, such as `SUMMARY.md`.
pub fn file(name: &str) -> Option<&'static str> {
    FOLDER.get_file(name)?.contents_utf8()
}
