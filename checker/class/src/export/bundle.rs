//! Bundles that hold this very program, so that a service marks as the instructor's machine does.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::ensure;
use phasebook_kit::{Toolchain, files, llvm};

use crate::Assignment;

type Bundle = Vec<(&'static str, Vec<u8>)>;

/// Writes the zip to upload. Students cannot read it, so it has the seed and the extra cases.
pub fn gradescope_bundle(assignment: &Assignment, zip: &Path) -> anyhow::Result<()> {
    let toolchain = Toolchain::find()?.version;
    let rust =
        toolchain.lines().find_map(|line| line.strip_prefix("release: ")).unwrap_or("stable");
    let setup = include_str!("../../template/setup.sh").replace("@RUST@", rust);
    let mut bundle = common(assignment)?;
    bundle.push(("setup.sh", setup.into()));
    bundle.push(("run_autograder", include_bytes!("../../template/run_autograder").into()));
    files::write_zip(zip, |add| bundle.iter().try_for_each(|(name, contents)| add(name, contents)))
}

/// Writes the folder to publish. Anyone can read it, so it has no secrets.
pub fn classroom50_bundle(assignment: &Assignment, folder: &Path) -> anyhow::Result<()> {
    files::ensure_unused(folder)?;
    let mut bundle = common(&assignment.without_secrets())?;
    bundle.push(("autograder.py", include_bytes!("../../template/autograder.py").into()));
    for (name, contents) in bundle {
        files::write(&folder.join(name), contents)?;
        if name != "course.toml" {
            std::fs::set_permissions(folder.join(name), PermissionsExt::from_mode(0o755))?;
        }
    }
    Ok(())
}

fn common(assignment: &Assignment) -> anyhow::Result<Bundle> {
    ensure!(
        cfg!(all(target_os = "linux", target_arch = "x86_64")),
        "a bundle holds this program, and the service runs x86-64 Linux: export it there"
    );
    let mut bundle = vec![
        ("course.toml", assignment.to_course_file()?.into()),
        ("phasebook", std::fs::read(std::env::current_exe()?)?),
    ];
    if assignment.exercises.iter().any(|(exercise, _)| exercise.id == "llvm") {
        bundle.push(("phasebook-llvm", std::fs::read(llvm::program()?)?));
        let feature = llvm::inkwell_feature()?;
        let major = feature.trim_start_matches("llvm").split('-').next().unwrap_or_default();
        bundle.push(("llvm-version", major.into()));
    }
    Ok(bundle)
}
