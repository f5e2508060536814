//! The x86-64 back end. Every answer is verified, and then run on the emulator.

mod peephole;
mod regalloc;
mod schedule;
mod sources;
mod x86;

use phasebook_core::machine::emulator::{MAX_STACK_BYTES, Profile, Violation};
use phasebook_core::machine::{Program, Stage};
use phasebook_core::prim::FunctionId;
use phasebook_core::text::commas;
use phasebook_pipeline::machine::select;
use phasebook_pipeline::middle::{Middle, Pass};

use crate::middle::varied;
use crate::programs::{Sample, compare};
use crate::{Exam, Mistake};

pub(crate) fn exams() -> Vec<Exam> {
    vec![x86::EXAM, regalloc::EXAM, schedule::EXAM, peephole::EXAM]
}

/// The instructions that our own code for a case may run.
const MAX_CASE_INSTRUCTIONS: u64 = 200_000;
/// An answer that runs this many times as many is taken for endless.
const SLOWDOWN_ALLOWED: u64 = 50;
/// The lines of code that feedback shows.
const MAX_LISTING: usize = 60;

/// A case, with our own code for it and how that ran.
struct Baseline {
    sample: Sample,
    code: Program,
    profile: Profile,
    /// The stack that an answer runs on.
    stack_bytes: u64,
}

impl Baseline {
    fn new(source: &str, compile: impl FnOnce(&Sample) -> Program) -> Result<Baseline, String> {
        let sample = varied::sample(source)?;
        let code = compile(&sample);
        let profile = run(&sample, &code, MAX_CASE_INSTRUCTIONS, MAX_STACK_BYTES)
            .map_err(|mistake| mistake.summary)?;
        Ok(Baseline { sample, code, profile, stack_bytes: MAX_STACK_BYTES })
    }

    /// Checks that the answer is well formed, keeps the functions, and behaves as it should.
    fn check(&self, answer: &Program, stage: Stage) -> Result<Profile, Mistake> {
        self.check_form(answer, stage)?;
        let max_steps = SLOWDOWN_ALLOWED * (self.profile.steps(&self.code) + 20);
        run(&self.sample, answer, max_steps, self.stack_bytes)
    }

    fn check_form(&self, answer: &Program, stage: Stage) -> Result<(), Mistake> {
        let (ours, theirs) = (&self.code.functions, &answer.functions);
        if ours.len() != theirs.len() {
            let (wanted, found) = (ours.len(), theirs.len());
            return Err(Mistake::new(format!("the program has {wanted} functions, not {found}")));
        }
        for (a, b) in ours.values().zip(theirs.values()) {
            if (&a.name, a.is_entry, &a.params, a.result)
                != (&b.name, b.is_entry, &b.params, b.result)
            {
                return Err(Mistake::new(format!(
                    "`{}` should keep its place, its name, `is_entry` and the type ({}) -> {}",
                    a.name,
                    commas(&a.params),
                    a.result
                )));
            }
        }
        answer.verify_at(stage).map_err(|why| Mistake::from(why).with("your code", listing(answer)))
    }

    /// Adds the question's code to the feedback.
    fn explain(&self, mistake: Mistake) -> Mistake {
        mistake.with("the code that you were given", listing(&self.code))
    }
}

fn run(
    sample: &Sample,
    code: &Program,
    max_steps: u64,
    stack_bytes: u64,
) -> Result<Profile, Mistake> {
    let run =
        code.run_on_stack(&sample.typed.variants, max_steps, stack_bytes).map_err(|violation| {
            let Violation { function, index, message } = violation;
            Mistake::new(message).with("your code", excerpt(code, function, index))
        })?;
    compare(&sample.behaviour, &run.behaviour)
        .map_err(|mistake| mistake.with("your code", listing(code)))?;
    Ok(run.profile)
}

/// Code in virtual registers. Nothing is folded or inlined, which would leave little of a case.
fn selected(sample: &Sample) -> Program {
    let ssa = Middle::reference().optimise(&sample.anf, &[Pass::CopyProp, Pass::Clean]);
    select(&ssa.expect("the reference passes keep a program well formed"))
}

/// The goal that the case's first line sets, if any.
fn goal<T: Copy>(source: &str, goals: &[(&str, T)]) -> Result<Option<T>, String> {
    let Some(name) = source.lines().next().and_then(|line| line.strip_prefix("# goal:")) else {
        return Ok(None);
    };
    let found = goals.iter().find(|(known, _)| *known == name.trim());
    let known = commas(goals.iter().map(|(known, _)| format!("`{known}`")));
    found.map(|&(_, goal)| Some(goal)).ok_or(format!("the goal should be one of {known}"))
}

/// The start of the code, without directives.
fn listing(code: &Program) -> String {
    let lines = code.functions.iter().flat_map(|(id, function)| {
        let insts = function.code.iter().map(move |inst| code.line(id, inst));
        std::iter::once(format!("{}:", function.name)).chain(insts)
    });
    let mut lines = Vec::from_iter(lines.take(MAX_LISTING + 1));
    if let Some(last) = lines.get_mut(MAX_LISTING) {
        *last = "    ...".into();
    }
    lines.join("\n")
}

/// An instruction, marked, with what leads up to it.
fn excerpt(code: &Program, id: FunctionId, marked: usize) -> String {
    let (function, first) = (&code.functions[id], marked.saturating_sub(MAX_LISTING / 3));
    let mut lines = vec![format!("{}:", function.name)];
    lines.extend((first > 0).then(|| "    ...".to_owned()));
    for (index, inst) in function.code.iter().enumerate().take(marked + 4).skip(first) {
        lines.push(code.line(id, inst) + if index == marked { "    <--" } else { "" });
    }
    lines.join("\n")
}
