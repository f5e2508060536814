//! The exam of A-normal form: the verifier, then size, then behaviour.

use phasebook_anf::{Stuck, evaluate};
use phasebook_core::anf::Program;
use phasebook_core::front::typed;
use phasebook_core::runtime::Trap;
use phasebook_protocol::task::anf::{Question, Task};

use super::running::{ARITHMETIC, BRANCHES, CALLS, ERRORS, LOOPS, ORDER};
use crate::programs::{Sample, shrink};
use crate::{Exam, Mistake, Problem, Skill};

pub const EXAM: Exam = Exam { id: "anf", skills: SKILLS, pose, shrink };

const SKILLS: &[Skill] = &[
    Skill { points: 1, ..ARITHMETIC },
    Skill { points: 2, ..BRANCHES },
    Skill { points: 2, ..ORDER },
    Skill { points: 2, ..LOOPS },
    Skill { points: 1, ..CALLS },
    Skill { points: 1, ..ERRORS },
    Skill {
        name: "linear size",
        points: 1,
        curated: &["def f(x) (if x then 1 else 2) + (if x then 3 else 4); f(1)"],
        generated: 4,
        generate: |rng| {
            let count = rng.usize(10..=12);
            let body = match rng.bool() {
                true => vec!["(if x then 1 else 2)"; count].join(" + "),
                false => format!("{}x{}", "while (".repeat(count), ") in putd(x)".repeat(count)),
            };
            format!("def f(x) {body}; f(0)")
        },
    },
];

/// Bindings, temporaries or cells for each node and local of the tree.
const GROWTH_ALLOWED: usize = 10;
/// Loading every variable afresh and copying nothing twice stays far inside this.
const SLOWDOWN_ALLOWED: u64 = 50;

fn pose(source: &str) -> Result<Problem, String> {
    let sample = Sample::new(source)?;
    let max_steps = SLOWDOWN_ALLOWED
        * run(&sample, &sample.anf, u64::MAX).map_err(|mistake| mistake.summary)?;
    Ok(Problem::new::<Task>(&Question { program: sample.typed.clone() }, move |found| {
        check_form(&sample.typed, &found)?;
        let verdict =
            found.verify().map_err(Mistake::from).and_then(|()| run(&sample, &found, max_steps));
        verdict.map(drop).map_err(|mistake| mistake.with("your A-normal form", found))
    }))
}

fn check_form(source: &typed::Program, found: &Program) -> Result<(), Mistake> {
    if found.functions.len() != source.functions.len() {
        return Err(Mistake::new(format!(
            "the program has {} functions, not {}",
            source.functions.len(),
            found.functions.len()
        )));
    }
    for (ours, theirs) in source.functions.values().zip(found.functions.values()) {
        let name = &ours.name;
        let params = theirs.params.iter().map(|&param| theirs.temps.get(param));
        let same_params = params.eq(ours.locals.values().take(ours.arity).map(Some));
        if !same_params
            || (name, ours.is_entry, ours.result) != (&theirs.name, theirs.is_entry, theirs.result)
        {
            return Err(Mistake::new(format!(
                "`{name}` should keep its place, name, signature and `is_entry`"
            )));
        }
        let allowed = GROWTH_ALLOWED * (ours.nodes.len() + ours.locals.len());
        let size = theirs.body.size().max(theirs.temps.len()).max(theirs.cells.len());
        if size > allowed {
            return Err(Mistake::new(format!(
                "`{name}` has grown to {size} bindings, temporaries or cells, past the {allowed} allowed: \
                 is some code translated twice, such as what follows an `if`?"
            )));
        }
    }
    Ok(())
}

fn run(sample: &Sample, program: &Program, max_steps: u64) -> Result<u64, Mistake> {
    let mut broken_rule = None;
    let verdict = sample.check(max_steps, |runtime| {
        evaluate(program, program.main(), runtime).map_err(|stuck| match stuck {
            Stuck::Trap(trap) => trap,
            Stuck::LoadBeforeStore(function, cell) => {
                let name = &program.functions[function].name;
                broken_rule = Some(Mistake::new(format!(
                    "in `{name}`, {cell} is loaded before anything is stored in it"
                )));
                Trap::Interrupted
            }
        })
    });
    broken_rule.map_or(verdict, Err)
}
