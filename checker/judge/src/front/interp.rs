//! The interpreter's exam: the same output and the same end.

use phasebook_core::recorder::{Behaviour, record};
use phasebook_core::runtime::Trap;
use phasebook_pipeline::front::Front;
use phasebook_protocol::task::interp::{Question, Task};

use super::running::{ARITHMETIC, BRANCHES, CALLS, ERRORS, LOOPS, ORDER};
use crate::programs::{MAX_CASE_STEPS, Sample, compare, shrink};
use crate::{Exam, Mistake, Problem, Skill};

pub const EXAM: Exam = Exam { id: "interp", skills: SKILLS, pose, shrink };

const SKILLS: &[Skill] = &[
    Skill { points: 1, ..ARITHMETIC },
    Skill { points: 1, ..BRANCHES },
    Skill { points: 2, ..ORDER },
    Skill { points: 2, ..LOOPS },
    Skill { points: 2, ..CALLS },
    Skill { points: 1, ..ERRORS },
    Skill {
        name: "stopping a program that never ends",
        points: 1,
        curated: &[
            "for i = 1, 50 in putd(i)",
            "while true in 0",
            "for i = 0, i < 1, 0 in 0",
            "def f(x) f(x); f(1)",
        ],
        generated: 0,
        generate: |_| String::new(),
    },
];

/// A solution may count a step at every node, not only where it must.
const STEPS_ALLOWED: u64 = 10_000 * MAX_CASE_STEPS;
const STEPS_BEFORE_STOPPING: u64 = 2_000;

fn pose(source: &str) -> Result<Problem, String> {
    let Sample { typed: program, behaviour, .. } = match Sample::new(source) {
        Ok(sample) => sample,
        Err(why) => return pose_endless(source).ok_or(why),
    };
    let question = Question { entry: program.main(), program, max_steps: STEPS_ALLOWED };
    Ok(Problem::new::<Task>(&question, move |recording| {
        compare(&behaviour, &record(&[], 1, |runtime| recording.replay(runtime.host())).0)
    }))
}

/// A case that prints nothing, and runs on.
fn pose_endless(source: &str) -> Option<Problem> {
    let front = Front::reference();
    let program = front.compile(source).ok()?;
    let stopped = Behaviour { output: Vec::new(), end: Err(Trap::OutOfSteps) };
    let (expected, _) = record(&program.variants, STEPS_BEFORE_STOPPING, |runtime| {
        front.interp.run(&program, program.main(), runtime)
    });
    let question = Question { entry: program.main(), program, max_steps: STEPS_BEFORE_STOPPING };
    (expected == stopped).then(|| {
        Problem::new::<Task>(&question, move |recording| {
            let (found, _) = record(&[], 1, |runtime| recording.replay(runtime.host()));
            let mistake = Mistake::new(
                "the program never ends, so `Runtime::step` should stop it with its trap",
            );
            if found == stopped { Ok(()) } else { Err(mistake.with("found", found)) }
        })
    })
}
