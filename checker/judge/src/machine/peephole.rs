//! The exam of peephole optimisation: behaviour, and a count of the instructions of one kind.

use phasebook_core::machine::{Inst, Op, Program, Stage};
use phasebook_pipeline::machine::Machine;
use phasebook_protocol::task::peephole::{Question, Task};

use super::{Baseline, goal, listing, sources};
use crate::programs::{Shape, generate, shrink};
use crate::{Exam, Mistake, Problem, Skill};

pub const EXAM: Exam = Exam { id: "peephole", skills: SKILLS, pose, shrink };

const BRANCHING: Shape =
    Shape { branches: true, loops: true, variables: true, ..Shape::ARITHMETIC };

const SKILLS: &[Skill] = &[
    Skill {
        name: "loads of what was just stored",
        points: 2,
        curated: &[
            "# goal: fewer loads\ndef f(a b) (a + b) * b - a; f(1, 2)",
            "# goal: fewer loads\ndef f(a: int, b: int) putd(a * b) + putd(b / (a - b)) + pow(2, float(a)); f(7, 5)",
            "# goal: fewer loads\ndef f(n: int) while (n = n - 1) > 0 in putd(n) : n * 2; f(3)",
            "# goal: fewer loads\ndef f(x) while (x = x - 1) > 0 in putd(x); f(3)",
            "# goal: fewer loads\ndef f(a b c d e f g h i) a - i; def g(x) f(1, 2, 3, 4, 5, 6, 7, 8, x + 1) + f(x, x, x, x, x, x, x, x, x); g(1)",
        ],
        generated: 15,
        generate: |rng| format!("# goal: fewer loads\n{}", generate(rng, &Shape::SMALL)),
    },
    Skill {
        name: "moves that do nothing",
        points: 2,
        curated: &[
            "# goal: fewer moves\ndef f(a b) (a + b) * b - a; f(1, 2)",
            "# goal: fewer moves\ndef f(a: int, b: int) -> int (a + b) * b % (a + 9) - a; f(4, 5)",
            "def f(a: int, b: int) if a then var i = 0 in while i < 1 in i = 1 else 5; f(4, 2)",
        ],
        generated: 15,
        generate: |rng| format!("# goal: fewer moves\n{}", generate(rng, &Shape::SMALL)),
    },
    Skill {
        name: "cheaper arithmetic",
        points: 2,
        curated: &[
            "# goal: fewer operations\ndef f(a: int) -> int a * 8 * 2; f(3); f(-3)",
            "# goal: fewer operations\ndef f(a: int) -> int (a + 0 - 0) * 1 + 0; f(3)",
            "# goal: fewer operations\ndef f(a: int) putd(a * 4) + putd(a * 0) + putd(a * 6) + putd(a * -4) + putd(a * -1) + putd(a * 1073741824) + putd(a + 1) + putd(a / 4); f(-7)",
            "# goal: fewer operations\ndef f(x, a: int) putd(1 / (x + 0)) + putd(x * 0) + putd(a * 4) + putd(a == 0); f(-0, 1); f(0 / 0, 0)",
        ],
        generated: 10,
        generate: |rng| format!("# goal: fewer operations\n{}", sources::constant_arithmetic(rng)),
    },
    Skill {
        name: "comparisons that branch",
        points: 2,
        curated: &[
            "# goal: fewer comparisons\ndef f(a: int, b: int) if a < b then 1 else 2; f(1, 2); f(2, 2); f(3, 2)",
            "# goal: fewer comparisons\ndef f(a b) (if a < b then 1 else 2) + (if a >= b then 10 else 20) + (if a == b then 100 else 200) + (if a != b then 1000 else 2000); f(1, 2); f(2, 2); f(0 / 0, 2)",
            "# goal: fewer comparisons\ndef f(a: int, b: int) var less: bool = a < b in (if less then putd(less) else putd(less)) + (if a - b != 0 then 1 else 2); f(1, 2); f(2, 2)",
            "# goal: fewer comparisons\ndef f(a: int, p: bool) var q: bool = a > 0 in if p then (if a < 5 then putd(q) else 2) else 3; f(0, true); f(1, false); f(9, true)",
        ],
        generated: 15,
        generate: |rng| format!("# goal: fewer comparisons\n{}", generate(rng, &BRANCHING)),
    },
    Skill {
        name: "jumps to jumps",
        points: 2,
        curated: &[
            "# goal: fewer jumps\ndef f(a b) if a then (if b then 1 else 2) else 3; f(1, 1); f(1, 1); f(1, 0); f(0, 0)",
            "# goal: fewer jumps\ndef f(n) var i = 0 in while (i = i + 1) < n in if i < 4 then putd(i) else if i < 6 then putd(-i) else 0; f(8)",
            "# goal: fewer jumps\ndef f(a: int, b: int) if a then (var i = 0 in while i < 1 in i = 1) else if b then (if a < b then 5 else 6) else 7; f(4, 2); f(0, 2); f(0, -2)",
        ],
        generated: 10,
        generate: |rng| format!("# goal: fewer jumps\n{}", sources::nested_branches(rng)),
    },
];

/// What a goal counts, and what it charges for each instruction.
type Goal = (&'static str, fn(&Inst) -> u64);

const GOALS: [(&str, Goal); 5] = [
    ("fewer loads", ("loads", |inst| inst.effects().loads.is_some().into())),
    ("fewer moves", ("moves", |inst| inst.as_move().is_some().into())),
    ("fewer operations", ("cycles of integer arithmetic", arithmetic_cycles)),
    (
        "fewer comparisons",
        ("comparisons", |inst| matches!(inst, Inst::Binary(op, ..) if op.is_comparison()).into()),
    ),
    ("fewer jumps", ("jumps", |inst| inst.target().is_some().into())),
];

fn arithmetic_cycles(inst: &Inst) -> u64 {
    match inst {
        Inst::Binary(Op::Imul, ..) => 3,
        Inst::Binary(Op::Add | Op::Sub | Op::Shl | Op::Lea, ..) => 1,
        _ => 0,
    }
}

fn pose(source: &str) -> Result<Problem, String> {
    let machine = Machine::reference();
    let baseline = Baseline::new(source, |sample| machine.x86.generate(&sample.anf))?;
    let before = |cost| baseline.profile.total(&baseline.code, cost);
    let mut limits = Vec::new();
    if let Some((what, cost)) = goal(source, &GOALS)? {
        let ours = machine.peephole.improve(&baseline.code);
        let profile = baseline.check(&ours, Stage::Final).map_err(|mistake| mistake.summary)?;
        let saved = before(cost).saturating_sub(profile.total(&ours, cost));
        if saved == 0 {
            return Err(format!("the rules save no {what} in this program"));
        }
        limits.push((what, cost, before(cost), before(cost) - (3 * saved).div_ceil(4)));
    }
    let steps = baseline.profile.steps(&baseline.code);
    limits.push(("instructions", |inst| inst.is_executed().into(), steps, steps));

    Ok(Problem::new::<Task>(
        &Question { program: baseline.code.clone() },
        move |answer: Program| {
            let profile = baseline
                .check(&answer, Stage::Final)
                .map_err(|mistake| baseline.explain(mistake))?;
            for &(what, cost, before, limit) in &limits {
                let found = profile.total(&answer, cost);
                if found > limit {
                    let summary = format!(
                        "the code is correct, but it runs {found} {what}; it ran {before}, and the goal is {limit}"
                    );
                    return Err(Mistake::new(summary).with("your code", listing(&answer)));
                }
            }
            Ok(())
        },
    ))
}
