//! The files around a student's own: a new kit, the libraries, and a worker's `main`.

use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry};
use phasebook_exercises::Exercise;

use crate::{files, llvm};

/// Paths within a folder, with their contents.
pub type Tree = Vec<(PathBuf, Vec<u8>)>;

/// Everything in a kit but its manifest.
pub fn kit(exercises: &[&Exercise]) -> Tree {
    let mut tree = vec![
        manifest(include_str!("../template/kit.toml"), llvm::inkwell_feature().ok()),
        file("README.md", include_str!("../template/README.md")),
        file(".gitignore", "/target\n/.phasebook\n/submission.zip\n"),
        file("worker.py", include_str!("../template/worker.py")),
        file("src/lib.rs", &library_root(exercises)),
    ];
    tree.extend(exercises.iter().map(|exercise| file(&exercise.path(), exercise.starter)));
    tree.extend(vendored_core());
    tree
}

pub fn library_root(exercises: &[&Exercise]) -> String {
    let mut modules: Vec<_> = exercises.iter().filter(|it| it.extension == "rs").collect();
    modules.sort_by_key(|exercise| exercise.module());
    let declare = |exercise: &&&Exercise| {
        let feature = if exercise.id == "llvm" { "#[cfg(feature = \"llvm\")]\n" } else { "" };
        format!("{feature}pub mod {};\n", exercise.module())
    };
    let modules: String = modules.iter().map(declare).collect();
    format!("//! For cargo and your editor. The checker builds each exercise alone.\n\n{modules}")
}

/// The cargo project whose libraries students' code is linked with. `core` is where a kit has it,
/// so that the places in its panic messages are right for the student.
pub fn libraries(inkwell_feature: Option<String>) -> Tree {
    let mut tree = vec![manifest(include_str!("../template/libraries.toml"), inkwell_feature)];
    add_sources(&mut tree, Path::new("src"), &phasebook_protocol::SOURCES);
    tree.extend(vendored_core());
    tree
}

pub fn vendored_core() -> Tree {
    let manifest = include_str!("../template/core.toml");
    let mut tree = vec![file("vendor/phasebook-core/Cargo.toml", manifest)];
    add_sources(&mut tree, Path::new("vendor/phasebook-core/src"), &phasebook_core::SOURCES);
    tree
}

pub fn worker_main(exercise: &Exercise) -> String {
    include_str!("../template/main.rs.in")
        .replace("PATH", &exercise.path())
        .replace("MODULE", &exercise.module())
        .replace("TYPE", &exercise.type_name())
}

/// Leaves alone a file that is right already, so that cargo does not build it again.
pub fn write(folder: &Path, tree: &Tree) -> anyhow::Result<()> {
    for (path, contents) in tree {
        let path = folder.join(path);
        if std::fs::read(&path).ok().as_ref() != Some(contents) {
            files::write(&path, contents)?;
        }
    }
    Ok(())
}

fn manifest(template: &str, inkwell_feature: Option<String>) -> (PathBuf, Vec<u8>) {
    let feature = inkwell_feature.as_deref().unwrap_or(llvm::USUAL_INKWELL_FEATURE);
    file("Cargo.toml", &template.replace("INKWELL_FEATURE", feature))
}

fn file(path: &str, text: &str) -> (PathBuf, Vec<u8>) {
    (path.into(), text.into())
}

fn add_sources(tree: &mut Tree, under: &Path, sources: &Dir) {
    for entry in sources.entries() {
        match entry {
            DirEntry::Dir(folder) => add_sources(tree, under, folder),
            DirEntry::File(file) => tree.push((under.join(file.path()), file.contents().into())),
        }
    }
}
