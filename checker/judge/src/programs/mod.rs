//! Programs of the course language as cases: generating, shrinking and comparing them.

mod generate;
mod phrase;
mod shape;
mod shrink;

pub use generate::generate;
pub use shape::Shape;
pub use shrink::shrink;

use phasebook_core::anf;
use phasebook_core::front::typed;
use phasebook_core::recorder::{Behaviour, End, record};
use phasebook_core::runtime::{Runtime, Trap};
use phasebook_pipeline::front::Front;

use crate::Mistake;

/// A case may make this many calls and loop passes.
pub const MAX_CASE_STEPS: u64 = 100_000;

/// Room for the 10,000 nested calls that the language promises. Shrinking tries many programs that
/// recurse for ever, and each would fill a whole stack of the grader's.
const MAX_CASE_STACK_BYTES: usize = 32 << 20;

/// A program that compiles and ends, with what the tree interpreter makes of it.
pub struct Sample {
    pub typed: typed::Program,
    pub anf: anf::Program,
    pub behaviour: Behaviour,
    /// The calls and loop passes that it makes.
    pub steps: u64,
}

impl Sample {
    /// The error says why `source` is no case: it does not compile, or does not end in time.
    pub fn new(source: &str) -> Result<Sample, String> {
        let front = Front::reference();
        let typed = front.compile(source).map_err(|errors| errors[0].message.clone())?;
        let mut steps = 0;
        let (behaviour, _) = record(&[], MAX_CASE_STEPS, |recorder| {
            let mut runtime =
                Runtime::new(recorder.host(), &typed.variants).with_stack(MAX_CASE_STACK_BYTES);
            let end = front.interp.run(&typed, typed.main(), &mut runtime);
            steps = runtime.steps_taken();
            end
        });
        if let Err(trap @ (Trap::OutOfSteps | Trap::StackOverflow | Trap::OutputRefused)) =
            &behaviour.end
        {
            return Err(trap.to_string());
        }
        Ok(Sample { anf: front.anf.normalize(&typed), typed, behaviour, steps })
    }

    /// Runs a translation of this program, and checks that it behaves alike within `max_steps`.
    /// Returns the steps that it took.
    pub fn check(
        &self,
        max_steps: u64,
        run: impl FnOnce(&mut Runtime) -> End,
    ) -> Result<u64, Mistake> {
        let (found, steps) = record(&self.typed.variants, max_steps, run);
        compare(&self.behaviour, &found).map(|()| steps)
    }
}

/// Says where two runs first differ.
pub fn compare(expected: &Behaviour, found: &Behaviour) -> Result<(), Mistake> {
    if expected == found {
        return Ok(());
    }
    let same = expected.output.iter().zip(&found.output).take_while(|(a, b)| a == b).count();
    let line = expected.output[..same].iter().filter(|&&byte| byte == b'\n').count();
    let summary = match (&expected.end, &found.end) {
        (_, Err(Trap::OutOfSteps)) => {
            "the program does not end, or takes far too many steps".into()
        }
        (Ok(()), Err(trap)) => format!("the program should run to its end, but stops: {trap}"),
        _ if expected.output != found.output => {
            format!("the output differs from line {} on", line + 1)
        }
        (Err(trap), Ok(())) => format!("the program should stop with a run-time error: {trap}"),
        _ => "the program stops with the wrong run-time error, or names the wrong place".into(),
    };
    Err(Mistake::new(summary)
        .with("expected", excerpt(expected, line))
        .with("found", excerpt(found, line)))
}

/// The lines of a run around the one numbered `centre`, from 0.
fn excerpt(behaviour: &Behaviour, centre: usize) -> String {
    const CONTEXT: usize = 6;
    const WIDTH: usize = 120;
    let text = behaviour.to_string();
    let first = centre.saturating_sub(CONTEXT);
    let shown = text
        .lines()
        .skip(first)
        .take(2 * CONTEXT)
        .map(|line| &line[..line.floor_char_boundary(WIDTH)]);
    let mut lines: Vec<&str> = (first > 0).then_some("...").into_iter().chain(shown).collect();
    lines.extend(text.lines().nth(first + 2 * CONTEXT).map(|_| "..."));
    if lines.is_empty() { "(nothing)".into() } else { lines.join("\n") }
}
