//! The exam of `licm`.

use phasebook_core::middle::HoistInvariants;
use phasebook_opt::Licm;
use phasebook_protocol::task::licm::{Question, Task};

use super::cost::Cost;
use super::generate::Recipe;
use super::optimisation::{Optimisation, WITHOUT_COPIES};
use crate::programs::{Shape, generate, shrink};
use crate::{Exam, Problem, Skill};

pub(super) const EXAM: Exam = Exam { id: "licm", skills: SKILLS, pose, shrink };

fn pose(case: &str) -> Result<Problem, String> {
    let reference = |program| Licm.hoist_invariants(program);
    let case = Optimisation::new(case, WITHOUT_COPIES, Cost::Operations, reference)?;
    let question = Question { program: case.given.clone() };
    Ok(Problem::new::<Task>(&question, move |answer| case.judge(&answer)))
}

const LOOPING: Recipe = Recipe { loop_depth: 1, ..Recipe::STRAIGHT };

const SKILLS: &[Skill] = &[
    Skill {
        name: "invariants",
        points: 3,
        curated: &[
            "def f(a b) for i = 1, 3 in putd(a * b); f(2, 3)",
            "def f(a b) for i = 1, 3 in putd(a * i + i * b + a * b); f(2, 3)",
            "def f(a b) for i = 1, 3 in putd(-(a * b + 1) * i); f(2, 3)",
            "def f(a n) var s = 0 in (while s < n * 2 in s = s + a / 2) : s; putd(f(3, 4))",
            "def f(a) var c = a + 1 in for i = 1, 3 in putd(sqrt(c)); f(3)",
            "def f(a) for i = 1, 3 in putd(a * 2) : a = a + 1; def g(a) for i = 1, 3 in putd(-a); f(1) : g(1)",
            "def f(a) (for i = 1, 3 in a = a + 1) : for j = 1, 3 in putd(a * 2); f(1)",
        ],
        generated: 30,
        generate: |rng| LOOPING.generate(rng),
    },
    Skill {
        name: "what must stay",
        points: 3,
        curated: &[
            "def f(a) for i = 1, 3 in putd(a * 2); f(1)",
            "def g(a) putd(a); def f(a) for i = 1, 3 in g(-a); f(1)",
            "def f(a: int, b: int, n) while n > 0 in putd(a / b + a * a) : n = n - 1; f(7, 2, 3) : f(7, 0, 0)",
            "def f(a: int, b: int) for i = 1, 3 in if b != 0 then putd(a % b) else putd(-a); f(7, 0)",
            "def f(a: int, b: int) for i = 1, 3 in putd(i) : putd(a / b); f(7, 0)",
            "def f(a: int, n) while n > 0 in putd(a / 0) : n = n - 1; f(7, 0)",
            "def f(a: int) for i = 1, 3 in putd(a / 2 + a % 3); f(7)",
            "def spin(a) spin(a) + 1; def f(a n) while n > 0 in spin(a); f(1, 0)",
        ],
        generated: 25,
        generate: |rng| Recipe { hazards: true, ..LOOPING }.generate(rng),
    },
    Skill {
        name: "nested loops",
        points: 2,
        curated: &[
            "def f(a b) for i = 1, 3 in for j = 1, 3 in putd(a * b); f(2, 3)",
            "def f(a) for i = 1, 3 in for j = 1, 3 in putd(a * i + j); f(2)",
            "def f(a) for i = 1, 2 in for j = 1, 2 in for k = 1, 2 in putd((a * a + i) * j + k); f(2)",
            "def f(a) for i = 1, 3 in (for j = 1, 3 in a = a + 1) : for k = 1, 3 in putd(a * 2); f(2)",
        ],
        generated: 30,
        generate: |rng| Recipe { loop_depth: 2, ..LOOPING }.generate(rng),
    },
    Skill {
        name: "branches in and around loops",
        points: 2,
        curated: &[
            "def f(a) for i = 1, 6 in if i < 4 then putd(a * 2) else putd(a * 3); f(2)",
            "def f(a) for i = 1, 3 in if a < 1 then putd(i) else putd(-i); f(2)",
            "def f(a b) for i = 1, 4 in putd((if i < 3 then a else b) * 2 + a * b); f(2, 3)",
            "def f(a) if a < 0 then (for i = 1, 3 in putd(a * a * a)) else 0; f(1) : f(2) : f(-1)",
        ],
        generated: 40,
        generate: |rng| match rng.bool() {
            true => Recipe { branches: true, loop_depth: 2, ..LOOPING }.generate(rng),
            false => generate(rng, &Shape::SMALL),
        },
    },
];
