//! `phasebook doctor`

use anyhow::{anyhow, ensure};
use phasebook_kit::{Kit, Rules, Workshop, cache_folder, find_interpreter, llvm};
use phasebook_sandbox::Confinement;

use crate::exit::{Outcome, Status};
use crate::io::{note, print};

pub fn run() -> Outcome {
    let kit = Kit::around(".".as_ref())?;
    let rules = kit.as_ref().map_or_else(Rules::default, |kit| kit.rules.clone());
    let mut workshop = Workshop::for_learner(rules.clone());
    workshop.announce = |news| note(news);

    let rust = workshop.toolchain().map(|it| it.version.lines().take(1).collect());
    let can_check =
        show("Rust", "✗", rust)? && show("checking", "✗", try_starter(&workshop, "first-follow"))?;
    let llvm = llvm::inkwell_feature().and_then(|_| try_starter(&workshop, "llvm"));
    show("the llvm exercise", "-", llvm)?;
    show("grading others' code", "-", try_grading(&rules))?;
    for (extension, language) in &rules.languages {
        if let Some(name) = language.command.first() {
            let found = find_interpreter(name).map(|path| path.display().to_string());
            show(&format!("solutions in .{extension}"), "-", found)?;
        }
    }
    show("replay --debug", "-", find_interpreter("gdb").map(|path| path.display().to_string()))?;
    show("cache", "✗", cache_folder().map(|folder| folder.display().to_string()))?;
    if let Some(kit) = kit {
        let stale = || anyhow!("vendor/ is not this version's; `phasebook init .` renews it");
        show(
            "kit",
            "-",
            kit.has_current_core().then(|| kit.root.display().to_string()).ok_or_else(stale),
        )?;
    }
    Ok(if can_check { Status::Success } else { Status::Fault })
}

/// Prints one finding, with `sign` if it is bad: `-` for something that one can do without.
fn show(subject: &str, sign: &str, finding: anyhow::Result<String>) -> anyhow::Result<bool> {
    print(match &finding {
        Ok(good) => format!("✓ {subject}: {good}\n"),
        Err(bad) => format!("{sign} {subject}: {bad:#}\n"),
    })?;
    Ok(finding.is_ok())
}

fn try_grading(rules: &Rules) -> anyhow::Result<String> {
    let confinement = Confinement::best();
    ensure!(confinement != Confinement::LimitsOnly, "it needs Linux with Landlock, or root");
    confinement.probe(&[])?;
    try_starter(&Workshop::new(rules.clone(), confinement), "first-follow")?;
    Ok(format!("confined by {confinement}"))
}

fn try_starter(workshop: &Workshop, id: &str) -> anyhow::Result<String> {
    workshop.try_starter(id).map(|()| "a starter builds and runs".into())
}
