//! The invariants of ARCHITECTURE.md that the source can be checked for.

use std::path::{Path, PathBuf};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(root().join(path)).unwrap()
}

/// The entries of a folder, by their paths from the root.
fn entries(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let entries = root().join(&folder).read_dir().unwrap();
    entries.map(|entry| folder.as_ref().join(entry.unwrap().file_name())).collect()
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let within = |path: PathBuf| match path.extension() {
        Some(extension) => Vec::from_iter((extension == "rs").then_some(path.clone())),
        None if root().join(&path).is_dir() => rust_files(&path),
        None => Vec::new(),
    };
    entries(folder).into_iter().flat_map(within).collect()
}

/// A file without its comments.
fn code(path: impl AsRef<Path>) -> String {
    read(path)
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect::<Vec<_>>()
        .join("\n")
}

fn dependencies(package: &Path) -> Vec<String> {
    let manifest: toml::Table = read(package.join("Cargo.toml")).parse().unwrap();
    let listed = manifest.get("dependencies").and_then(toml::Value::as_table);
    listed.into_iter().flat_map(|table| table.keys().cloned()).collect()
}

fn compiler_chapters() -> Vec<PathBuf> {
    entries("chapters").into_iter().filter(|chapter| !chapter.ends_with("book")).collect()
}

#[test]
fn a_chapter_depends_on_core_and_no_other_chapter() {
    for chapter in compiler_chapters() {
        let mut own = dependencies(&chapter);
        own.retain(|name| name.starts_with("phasebook") && name != "phasebook-core");
        assert!(own.is_empty(), "{chapter:?} depends on {own:?}");
    }
}

#[test]
fn a_solution_imports_only_std_and_core() {
    assert_eq!(phasebook_exercises::all().len(), 30);
    for exercise in phasebook_exercises::all().iter().filter(|exercise| exercise.extension == "rs")
    {
        let code = code(&exercise.solution);
        assert!(!code.contains("crate::") && !code.contains("super::"), "{}", exercise.id);
        for import in code.lines().filter_map(|line| line.strip_prefix("use ")?.split("::").next())
        {
            let is_allowed = ["std", "phasebook_core"].contains(&import)
                || (exercise.id, import) == ("llvm", "inkwell");
            assert!(is_allowed, "{} imports {import}", exercise.id);
        }
    }
}

#[test]
fn chapters_and_judging_do_no_io() {
    let judging = ["pipeline", "judge", "draw", "explain", "problems"]
        .map(|name| Path::new("checker").join(name));
    for file in compiler_chapters()
        .iter()
        .chain(&judging)
        .flat_map(|package| rust_files(&package.join("src")))
    {
        let code = code(&file);
        let code = code.split("#[cfg(test)]").next().unwrap();
        for forbidden in [
            "std::fs",
            "std::net",
            "std::process",
            "std::env",
            "Instant",
            "SystemTime",
            "println!",
            "dbg!",
        ] {
            assert!(!code.contains(forbidden), "{file:?} uses {forbidden}");
        }
    }
}

#[test]
fn the_runtime_imports_only_std() {
    let code = code("chapters/core/src/runtime.rs");
    assert!(!code.contains("crate::") && !code.contains("serde"));
}

#[test]
fn only_one_crate_names_inkwell_and_only_one_program_calls_it() {
    for package in [entries("chapters"), entries("checker")].concat() {
        assert_eq!(
            dependencies(&package).contains(&"inkwell".into()),
            package.ends_with("llvm"),
            "{package:?}"
        );
    }
    for file in rust_files(Path::new("checker")) {
        let code = code(&file).replace("phasebook_llvm::SOLUTIONS", "");
        assert_eq!(
            code.contains("phasebook_llvm"),
            file.ends_with("bin/phasebook-llvm.rs"),
            "{file:?}"
        );
    }
}

#[test]
fn unsafe_code_stays_in_its_few_modules() {
    let homes = [
        "chapters/vm/src/machine",
        "checker/native",
        "checker/notebook/src/wasm",
        "checker/link",
        "checker/sandbox",
        "checker/protocol/src/worker",
        "checker/engine/src/machine_code",
        "checker/cli/src/bin",
        "checker/cli/src/mine/isolate",
    ];
    for file in [rust_files(Path::new("chapters")), rust_files(Path::new("checker"))].concat() {
        let is_at_home = homes.iter().any(|home| file.to_string_lossy().starts_with(home));
        assert!(is_at_home || !code(&file).contains("(unsafe_code"), "{file:?}");
    }
}
