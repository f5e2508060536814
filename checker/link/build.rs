//! Compiles the run-time library of executables into one object file, which the crate embeds.

use std::env::var;
use std::fs;
use std::path::Path;
use std::process::Command;

fn main() {
    let cargo = |name| var(name).expect("cargo sets it");
    let out = Path::new(&cargo("OUT_DIR")).to_owned();
    // The rest of the course must still build where executables cannot be made.
    if cargo("CARGO_CFG_TARGET_OS") != "linux" {
        return fs::write(out.join("library.o"), []).expect("the folder is writable");
    }
    let sources = [
        Path::new(&cargo("DEP_PHASEBOOK_CORE_SRC")).join("runtime.rs"),
        Path::new(&cargo("DEP_PHASEBOOK_NATIVE_SRC")).join("routines.rs"),
        Path::new("library").join("run.rs"),
    ];
    for source in sources {
        println!("cargo::rerun-if-changed={}", source.display());
        fs::copy(&source, out.join(source.file_name().unwrap())).expect("the source is readable");
    }

    // With link-time optimisation one object holds what it needs of `std`, and nothing more.
    let mut rustc = Command::new(cargo("RUSTC"));
    rustc.args(["run.rs", "--edition=2024", "--crate-type=staticlib", "-o", "whole.a"]);
    rustc.args(["-Clto", "-Copt-level=s", "-Cpanic=abort", "-Ccodegen-units=1"]);
    rustc.args(["--cap-lints=allow", "--target", &cargo("TARGET")]);
    // Of the archive's megabytes, keep the members that are used, without local symbols.
    let mut strip = Command::new(var("RUSTC_LINKER").unwrap_or("cc".into()));
    strip.args(["-r", "-nostdlib", "-Wl,-S,-x,-u,rt_run", "whole.a", "-o", "library.o"]);
    for mut command in [rustc, strip] {
        let status = command.current_dir(&out).status();
        assert!(status.as_ref().is_ok_and(|status| status.success()), "{command:?}: {status:?}");
    }
}
