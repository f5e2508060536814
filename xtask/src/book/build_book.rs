//! `mdbook build`, for a machine that does not have mdBook.

fn main() -> anyhow::Result<()> {
    mdbook_driver::MDBook::load(".")?.build()
}
