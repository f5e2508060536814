//! SSA form, its optimisations, and bytecode.
//!
//! An answer is verified, then run against the tree interpreter, then measured. It is run a second
//! time under the reference's top level: a case has no input, so an answer could otherwise work
//! out the whole output beforehand and translate nothing.

mod bytecode;
mod cases;
mod copy_prop;
mod cost;
mod cse;
mod fold;
mod generate;
mod inline;
mod licm;
mod optimisation;
mod ssa;
mod translation;
pub(crate) mod varied;

use phasebook_core::middle::ssa::Program;
use phasebook_core::prim::Scalar;
use phasebook_core::recorder::record;
use phasebook_core::text::commas;
use phasebook_opt::evaluate;

use crate::{Exam, Mistake};

/// A case may take this many steps in SSA form.
const MAX_SSA_STEPS: u64 = 200_000;

pub(crate) fn exams() -> Vec<Exam> {
    vec![
        ssa::EXAM,
        fold::EXAM,
        copy_prop::EXAM,
        cse::EXAM,
        licm::EXAM,
        inline::EXAM,
        bytecode::EXAM,
    ]
}

/// The steps that any sensible translation of the program stays well within.
fn step_budget(program: &Program) -> Result<u64, String> {
    let main = program.main();
    match record(&[], MAX_SSA_STEPS, |runtime| evaluate(program, main, runtime).0.map(drop)) {
        (_, MAX_SSA_STEPS) => Err(format!("the program takes over {MAX_SSA_STEPS} steps")),
        (_, steps) => Ok(20 * steps + 2_000),
    }
}

fn signature(
    name: &str,
    is_entry: bool,
    params: impl Iterator<Item = Scalar>,
    result: Scalar,
) -> String {
    format!("{}fn @{name}({}) -> {result}", if is_entry { "pub " } else { "" }, commas(params))
}

fn ssa_signatures(program: &Program) -> Vec<String> {
    let functions = program.functions.values();
    functions.map(|it| signature(&it.name, it.is_entry, it.param_types(), it.result)).collect()
}

fn check_signatures(expected: &[String], found: &[String]) -> Result<(), Mistake> {
    if expected == found {
        return Ok(());
    }
    Err(Mistake::new("every function must keep its place, its name and its signature")
        .with("expected", listing(expected.join("\n")))
        .with("found", listing(found.join("\n"))))
}

fn under_reference_top_level(mistake: Mistake) -> Mistake {
    let summary = format!("when your functions are called from elsewhere, {}", mistake.summary);
    Mistake { summary, ..mistake }
}

/// As much of a dump as is worth reading in feedback.
fn listing(dump: impl ToString) -> String {
    const MAX_LINES: usize = 80;
    const MAX_WIDTH: usize = 160;
    let dump = dump.to_string();
    let lines = dump.lines().map(|line| &line[..line.floor_char_boundary(MAX_WIDTH)]);
    let rest = dump.lines().nth(MAX_LINES).map(|_| "...");
    lines.take(MAX_LINES).chain(rest).collect::<Vec<_>>().join("\n")
}
