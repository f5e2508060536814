//! The libraries that students' code is linked with. Cargo builds them once, into a cache; after
//! that, a solution takes one call of rustc.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, bail};
use serde::{Deserialize, Serialize};

use crate::{Toolchain, files, llvm, scaffold};

/// The crates that a solution and its `main` may name.
const CRATES: [&str; 3] = ["phasebook_core", "phasebook_protocol", "inkwell"];

/// Written last, so that a folder that has it is whole.
const INDEX: &str = "index.json";

pub fn cache_folder() -> anyhow::Result<PathBuf> {
    let chosen = std::env::var_os("PHASEBOOK_CACHE").map(PathBuf::from);
    let folder = chosen.or_else(|| Some(dirs::cache_dir()?.join("phasebook")));
    Ok(std::path::absolute(folder.context("set PHASEBOOK_CACHE to a folder for the cache")?)?)
}

#[derive(Default, Serialize, Deserialize)]
pub struct Libraries {
    #[serde(skip)]
    pub folder: PathBuf,
    /// Each crate that may be named, with its file in the folder.
    crates: Vec<(String, String)>,
    /// Where LLVM's own library is.
    pub native_folders: Vec<PathBuf>,
}

impl Libraries {
    /// Finds them in the cache, or calls `announce` and builds them.
    pub fn prepare(
        toolchain: &Toolchain,
        with_llvm: bool,
        announce: fn(&str),
    ) -> anyhow::Result<Libraries> {
        let sources = scaffold::libraries(with_llvm.then(llvm::inkwell_feature).transpose()?);
        let mut key = format!("{}{with_llvm}", toolchain.version).into_bytes();
        key.extend(sources.iter().flat_map(|(_, contents)| contents));
        let cache = cache_folder()?;
        let folder = cache.join(&files::hash(key)[..16]);
        if let Some(libraries) = Libraries::read(&folder) {
            return Ok(libraries);
        }

        let project = cache.join("project");
        let _lock = files::lock(&project)?;
        if let Some(libraries) = Libraries::read(&folder) {
            return Ok(libraries);
        }
        let users = if with_llvm { "the llvm exercise links" } else { "solutions link" };
        announce(&format!("Building the libraries that {users} with. This happens only once."));
        // Another version's files may clash with these.
        files::remove_folder(&project.join("src"))?;
        files::remove_folder(&project.join("vendor"))?;
        scaffold::write(&project, &sources)?;
        let messages = cargo_build(toolchain, &project, with_llvm)?;
        Libraries::collect(&messages, folder)
    }

    /// The arguments that make rustc use them.
    pub fn arguments(&self) -> Vec<OsString> {
        let joined =
            |flag: &str, path: &Path| OsString::from_iter([flag.as_ref(), path.as_os_str()]);
        let mut arguments = vec![joined("-Ldependency=", &self.folder)];
        for (name, file) in &self.crates {
            arguments.push(joined(&format!("--extern={name}="), &self.folder.join(file)));
        }
        for folder in &self.native_folders {
            arguments.push(joined("-Lnative=", folder));
            arguments.push(joined("-Clink-arg=-Wl,-rpath,", folder));
        }
        arguments
    }

    fn read(folder: &Path) -> Option<Libraries> {
        let index = serde_json::from_slice(&std::fs::read(folder.join(INDEX)).ok()?).ok()?;
        Some(Libraries { folder: folder.to_owned(), ..index })
    }

    /// Copies the libraries that cargo's messages name into `folder`.
    fn collect(messages: &str, folder: PathBuf) -> anyhow::Result<Libraries> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Message {
            target: Target,
            filenames: Vec<PathBuf>,
            linked_paths: Vec<String>,
        }
        #[derive(Default, Deserialize)]
        struct Target {
            name: String,
        }

        let mut libraries = Libraries { folder, ..Libraries::default() };
        for line in messages.lines() {
            let message: Message = serde_json::from_str(line)?;
            for built in &message.filenames {
                let name = built.file_name().unwrap_or_default().to_string_lossy().into_owned();
                if name.starts_with("lib") && !name.ends_with(".rmeta") {
                    files::write(&libraries.folder.join(&name), std::fs::read(built)?)?;
                    if CRATES.contains(&message.target.name.as_str()) {
                        libraries.crates.push((message.target.name.clone(), name));
                    }
                }
            }
            let paths = message.linked_paths.iter().map(|path| path.trim_start_matches("native="));
            let outside = paths.filter(|path| !path.contains("/project/target/"));
            libraries.native_folders.extend(outside.map(PathBuf::from));
        }
        files::write(&libraries.folder.join(INDEX), serde_json::to_string(&libraries)?)?;
        Ok(libraries)
    }
}

/// Returns cargo's messages. It uses the network only if the crates are not here already.
fn cargo_build(toolchain: &Toolchain, project: &Path, with_llvm: bool) -> anyhow::Result<String> {
    let mut complaint = String::new();
    for network in [&["--offline"][..], &[]] {
        let output = Command::new("cargo")
            .args(["build", "--message-format=json-render-diagnostics", "--target-dir=target"])
            .args(network)
            .args(with_llvm.then_some("--features=llvm"))
            .env("RUSTC", toolchain.rustc())
            .env("CARGO_ENCODED_RUSTFLAGS", "--cap-lints=allow")
            .current_dir(project)
            .stdin(Stdio::null())
            .output()
            .context("cannot run cargo; install Rust from https://rustup.rs")?;
        if output.status.success() {
            return Ok(String::from_utf8(output.stdout)?);
        }
        complaint = String::from_utf8_lossy_owned(output.stderr);
    }
    bail!("cargo cannot build the libraries in {}:\n{complaint}", project.display())
}
