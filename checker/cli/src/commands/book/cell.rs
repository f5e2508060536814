//! Running a reader's cell in a process of its own, under limits on time and memory.

use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use phasebook_core::text::commas;
use phasebook_kit::{Kit, Solution};
use phasebook_notebook::{Cell, Pane, evaluate, evaluate_as};
use phasebook_protocol::Remote;
use phasebook_sandbox::{Allowance, Confinement, Ending, Job, Process, Role};

use crate::commands::current_kit;
use crate::exit::{Outcome, Status, wrong_input};
use crate::mine::{catch, unbuilt_error};

const MAX_CELL_SECONDS: u64 = 5;
/// Half a gigabyte of this is stacks, which are reserved and hardly touched.
const MAX_CELL_MEMORY_BYTES: u64 = 2 << 30;
const MAX_ANSWER_BYTES: usize = 64 << 20;

/// The process's side: a cell on standard input, and its panes on descriptor 3.
#[derive(clap::Args)]
pub struct RunCell {
    /// Also show what the kit's own phases make of it
    #[arg(long)]
    mine: bool,
}

/// The server's side. With a kit, each pane has the student's beside it.
pub fn run_apart(cell: &Cell, kit: Option<&Kit>) -> anyhow::Result<Vec<Pane>> {
    // Compiling may take longer than a cell is allowed, so it is done here, and found in the cache.
    if let Some(Err(error)) = kit.map(|kit| own_phases(kit, cell)) {
        return Ok([run_apart(cell, None)?, vec![Pane::error(format!("{error:#}"))]].concat());
    }
    let job = Job {
        role: Role::Compiler,
        program: program_for(cell)?,
        args: ["cell"].into_iter().chain(kit.map(|_| "--mine")).map(Into::into).collect(),
        env: std::env::vars_os().collect(),
        folder: std::env::current_dir()?,
        reads: Vec::new(),
        memory_bytes: MAX_CELL_MEMORY_BYTES,
    };
    let time = Duration::from_secs(MAX_CELL_SECONDS);
    let allowance =
        Allowance { line_bytes: MAX_ANSWER_BYTES, ..Allowance::for_printing(time, 2_000) };
    // The language has no files and no network, and a student's phases are the student's own.
    let mut process = Process::start(&job, Confinement::LimitsOnly)?;
    let exchange =
        process.exchange((serde_json::to_string(cell)? + "\n").as_bytes(), &allowance)?;
    let why = match exchange.ending {
        Ending::Line(line) => return Ok(serde_json::from_slice(&line)?),
        Ending::OutOfTime => format!("the cell was stopped after {MAX_CELL_SECONDS} seconds"),
        Ending::TooMuchOutput => "the result is too large to show".into(),
        Ending::Exited(status) => format!("the cell crashed ({status})\n{}", exchange.printed),
    };
    Ok(vec![Pane::error(format!("error: {why}"))])
}

/// Loading LLVM takes longer than most cells do, so `phasebook-llvm` leaves those to `phasebook`.
fn program_for(cell: &Cell) -> std::io::Result<PathBuf> {
    let this = std::env::current_exe()?;
    let plain = this.with_file_name("phasebook");
    let is_spared = crate::llvm::LINKED.get().is_some() && !cell.needs_llvm() && plain.is_file();
    Ok(if is_spared { plain } else { this })
}

impl RunCell {
    pub fn run(self) -> Outcome {
        let mut line = String::new();
        std::io::stdin().read_line(&mut line)?;
        let cell: Cell = serde_json::from_str(&line).map_err(wrong_input)?;
        let panes = if self.mine {
            side_by_side(&cell)?
        } else {
            evaluate(&cell, &crate::llvm::compiler())
        };
        let mut answers = std::fs::OpenOptions::new().write(true).open("/dev/fd/3")?;
        answers.write_all((serde_json::to_string(&panes)? + "\n").as_bytes())?;
        Ok(Status::Success)
    }
}

fn side_by_side(cell: &Cell) -> anyhow::Result<Vec<Pane>> {
    let (reference, mut own) = (crate::llvm::compiler(), crate::llvm::compiler());
    let phases = own_phases(&current_kit()?, cell)?;
    phases.iter().for_each(|(id, remote)| own.substitute(id, remote));
    let whose = format!("with your {}", commas(phases.iter().map(|(id, _)| id)));
    let mut panes = Vec::new();
    for view in &cell.views {
        let cell = Cell { views: vec![view.clone()], ..cell.clone() };
        panes.extend(evaluate_as(&cell, &reference, "reference"));
        let theirs = catch(|| Ok(evaluate_as(&cell, &own, &whose)));
        panes.extend(theirs.unwrap_or_else(|error| vec![Pane::error(format!("{error:#}"))]));
    }
    Ok(panes)
}

/// The started exercises that such a cell uses, built.
fn own_phases(kit: &Kit, cell: &Cell) -> anyhow::Result<Vec<(&'static str, Remote)>> {
    let mut solutions = kit.started()?;
    solutions.retain(|own| cell.kind.uses(own.exercise.id));
    anyhow::ensure!(
        !solutions.is_empty(),
        "You have started none of the exercises that this cell uses."
    );
    let build = |own: &Solution| {
        let worker = kit.solver(own).map_err(|unbuilt| unbuilt_error(own, unbuilt))?;
        Ok((own.exercise.id, Remote(Arc::new(Mutex::new(worker)))))
    };
    solutions.iter().map(build).collect()
}
