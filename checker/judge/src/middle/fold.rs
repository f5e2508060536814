//! The exam of `fold`.

use phasebook_core::middle::FoldConstants;
use phasebook_opt::Fold;
use phasebook_protocol::task::fold::{Question, Task};

use super::cost::Cost;
use super::generate::Recipe;
use super::optimisation::Optimisation;
use crate::programs::{Shape, generate, shrink};
use crate::{Exam, Problem, Skill};

pub(super) const EXAM: Exam = Exam { id: "fold", skills: SKILLS, pose, shrink };

fn pose(case: &str) -> Result<Problem, String> {
    let reference = |program| Fold.fold_constants(program);
    let case = Optimisation::new(case, &[], Cost::OperationsAndBranches, reference)?;
    let question = Question { program: case.given.clone() };
    Ok(Problem::new::<Task>(&question, move |answer| case.judge(&answer)))
}

const CONSTANT: Recipe = Recipe { constants: 6, ..Recipe::STRAIGHT };

const SKILLS: &[Skill] = &[
    Skill {
        name: "arithmetic",
        points: 2,
        curated: &[
            "putd(1 + 2)",
            "putd(2 * 3 - 8 / 4)",
            "def f(x) var a = 2, b = a * 3 in x + (b - a); putd(f(1))",
            "putd(-(3)) : putd(!0) : putd(float(int(2.5) + 1))",
            "var n: int = 17 in putd(n / 5) : putd(-n % 5)",
            "putd(sqrt(16) + pow(2, 10) + atan2(1, 2))",
            "var big: int = 9223372036854775807 in putd(big + 1) : putd(big * big)",
            "var least: int = -9223372036854775807 - 1 in putd(least / -1) : putd(least % -1)",
            "var nan = 0 / 0 in putd(nan < 1) : putd(nan >= 1) : putd(nan == nan) : putd(int(nan))",
        ],
        generated: 20,
        generate: |rng| CONSTANT.generate(rng),
    },
    Skill {
        name: "what must not be folded",
        points: 2,
        curated: &[
            "def f(x) x + (1 - 1); putd(f(-0)) : putd(f(2))",
            "def f(x) x * (1 - 1); putd(f(0 / 0)) : putd(f(-1)) : putd(f(1 / 0))",
            "def f(x) (x - x) + 2 * 3; putd(f(1 / 0))",
            "def f(x) (x == x) + 2 * 3; putd(f(0 / 0))",
            "def f(x) x + 1e16 - 1e16 * 1; putd(f(1))",
            "putd(1 + 1) : putchard(65) + putchard(10)",
            "def two() putd(1) : 1 + 1; putd(two() + two())",
            "var zero: int = 0 in putd(1 + 1) : putd(7 / zero) : putd(3)",
            "var zero: int = 0 in (7 % zero : putd(1))",
            "def f(n: int) -> int 0 / n; putd(f(0))",
        ],
        generated: 20,
        generate: |rng| Recipe { hazards: true, ..CONSTANT }.generate(rng),
    },
    Skill {
        name: "branches",
        points: 3,
        curated: &[
            "def f(x) if 1 < 2 then x else -x; putd(f(3))",
            "def f(x) if 2 < 1 then x else -x; putd(f(3))",
            "def f(x) var n: int = 2 in if n then x else -x; putd(f(3))",
            "def f(x) (if x < 0 then 2 else 2) * 3; putd(f(1))",
            "def f(x) (if x < 0 then 2 else 5) * (1 + 2); putd(f(1)) : putd(f(-1))",
            "def f(x) var a = 1 in (if a < 0 then a = x else 0) : a + 1; putd(f(5))",
            "def f(x) 1 / (if x < 0 then -0 else 0); putd(f(1)) : putd(f(-1))",
            "def f(x) (if x < 0 then 0 / 0 else 0 / 0) + 1; putd(f(1))",
            "def f(x) -> int var n: int = 0 in if x < 0 then 1 / n else 2 + n; putd(f(1))",
            "def f(x) if 1 < 0 && x < 1 || 2 < 3 then x else 0; putd(f(7))",
        ],
        generated: 30,
        generate: |rng| Recipe { branches: true, ..CONSTANT }.generate(rng),
    },
    Skill {
        name: "loops",
        points: 2,
        curated: &[
            "def f(n) var s = 0 in (while s < n in s = s + 2 * 3) : s; putd(f(20))",
            "def f(n) var a = 1 in (while n > 0 in a = a * a : n = n - 1) : a + 1; putd(f(3))",
            "def f(x) (while 1 < 0 in x = x + 1) : x; putd(f(3))",
            "def f(n) var a = 1 in (while n > 0 in (if a > 1 then a = n else 0) : n = n - 1) : a * 5; putd(f(3))",
            "var a = 0, b = 0, c = 0 in for i = 0, i < 2 + 2 in putd(a + 1) : a = b : b = c : c = 1",
            "var on = 0 in for i = 0, i < 1 + 2 in (if on then putd(i) else 0) : on = 1",
        ],
        generated: 20,
        generate: |rng| Recipe { branches: true, loop_depth: 2, ..CONSTANT }.generate(rng),
    },
    Skill {
        name: "whole programs",
        points: 1,
        curated: &["def binary| 5 (a b) if a then 1 else if b then 1 else 0;\n\
             def sign(x) var debug = false in (if debug then putd(x) else 0) : if x < 0 then -1 else 1;\n\
             for i = -1, i < 1 in putd(sign(i) | 2 < 1)"],
        generated: 20,
        generate: |rng| generate(rng, &Shape::SMALL),
    },
];
