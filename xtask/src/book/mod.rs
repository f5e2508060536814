//! The static site, and its tests in a browser.

mod wasm;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::ensure;

use crate::project::tools;
use crate::workspace::{self, cargo, root, run};

/// mdBook publishes every file beside the pages, and its own theme whether it is used or not.
const NOT_PUBLISHED: &[&str] = &[
    "Cargo.toml",
    "build.rs",
    "lib.rs",
    "measurements.json",
    "css",
    "book.js",
    "toc.js",
    "toc.html",
    "highlight.js",
    "highlight.css",
    "ayu-highlight.css",
    "tomorrow-night.css",
    "clipboard.min.js",
    "fonts",
];

#[derive(clap::Subcommand)]
pub enum Task {
    /// Build the static site in target/book
    Book {
        /// Leave out the listings that give an exercise away
        #[arg(long)]
        no_solutions: bool,
        #[command(flatten)]
        binary: Binary,
    },
    /// Build the site, lint and type-check its scripts, and test both hosts in Chromium
    BookTest(Binary),
    /// Install what compiles Rust to WebAssembly. `book` does so by itself
    WasmToolchain,
}

#[derive(clap::Args)]
pub struct Binary {
    /// Use this phasebook, and do not build one
    #[arg(long, value_name = "FILE")]
    phasebook: Option<PathBuf>,
}

impl Task {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Task::Book { no_solutions, binary } => build(&binary.find()?, !no_solutions),
            Task::BookTest(binary) => test(&binary.find()?),
            Task::WasmToolchain => wasm::toolchain().map(drop),
        }
    }
}

impl Binary {
    fn find(self) -> anyhow::Result<PathBuf> {
        self.phasebook.map_or_else(workspace::build, |path| Ok(path.canonicalize()?))
    }
}

fn build(phasebook: &Path, has_solutions: bool) -> anyhow::Result<()> {
    let notebook = wasm::build()?;
    // mdBook splits the command into words as a shell does.
    let command = shell_words::join([&*phasebook.to_string_lossy(), "mdbook-preprocessor"]);
    run(cargo("run --quiet --package xtask --features mdbook --bin build-book")
        .env("MDBOOK_PREPROCESSOR__PHASEBOOK__COMMAND", command)
        .env("MDBOOK_PREPROCESSOR__PHASEBOOK__SOLUTIONS", has_solutions.to_string()))?;
    let site = root().join("target/book");
    for path in NOT_PUBLISHED.iter().map(|name| site.join(name)).filter(|path| path.exists()) {
        if path.is_dir() { std::fs::remove_dir_all(path) } else { std::fs::remove_file(path) }?;
    }
    std::fs::copy(notebook, site.join("notebook.wasm"))?;
    println!("The site is in {}", site.display());
    Ok(())
}

pub fn test(phasebook: &Path) -> anyhow::Result<()> {
    ensure!(tools::exists("npm"), "the book's tests need Node.js 26, from https://nodejs.org");
    build(phasebook, true)?;
    for words in ["ci --engine-strict --no-audit --no-fund", "run lint", "test"] {
        let mut npm = Command::new("npm");
        run(npm
            .args(words.split(' '))
            .current_dir(root().join("checker/site"))
            .env("PHASEBOOK", phasebook))?;
    }
    Ok(())
}
