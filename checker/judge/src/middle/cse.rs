//! The exam of `cse`.

use phasebook_core::middle::EliminateCommonSubexpressions;
use phasebook_opt::Cse;
use phasebook_protocol::task::cse::{Question, Task};

use super::cost::Cost;
use super::generate::Recipe;
use super::optimisation::{Optimisation, WITHOUT_COPIES};
use crate::programs::{Shape, generate, shrink};
use crate::{Exam, Problem, Skill};

pub(super) const EXAM: Exam = Exam { id: "cse", skills: SKILLS, pose, shrink };

fn pose(case: &str) -> Result<Problem, String> {
    let reference = |program| Cse.eliminate_common_subexpressions(program);
    let case = Optimisation::new(case, WITHOUT_COPIES, Cost::Operations, reference)?;
    let question = Question { program: case.given.clone() };
    Ok(Problem::new::<Task>(&question, move |answer| case.judge(&answer)))
}

const ORDERED: Recipe = Recipe { commutative: false, ..Recipe::STRAIGHT };

const SKILLS: &[Skill] = &[
    Skill {
        name: "within a block",
        points: 2,
        curated: &[
            "def f(a b) (a - b) / (a - b); putd(f(5, 2))",
            "def f(a b c) putd(a - b - c) : a - b - c; putd(f(9, 2, 3))",
            "def f(a) putd(-a) : putd(int(a)) : putd(int(a)) : -a; putd(f(2.5))",
            "def f(a b) putd(a - b) : a = 1 : putd(a - b) : a - b; putd(f(5, 2))",
            "def f(a b) putd(a - b) : putd(a / b) : putd(a < b) : a - b; putd(f(6, 2))",
            "def f(a) putd(a - 0) : putd(a - -0) : a - 0; putd(f(-0))",
        ],
        generated: 25,
        generate: |rng| ORDERED.generate(rng),
    },
    Skill {
        name: "commutative operators",
        points: 2,
        curated: &[
            "def f(a b) (a + b) / (b + a); putd(f(5, 2))",
            "def f(a: int) -> int putd(2 * a) : a * 2; putd(f(5))",
            "def f(a b) putd(a == b) : putd(b == a) : putd(a - b) : b - a; putd(f(5, 2))",
            "def f(a b) putd(a < b) : putd(b < a) : putd(pow(a, b)) : putd(pow(b, a)) : a * b - b * a; putd(f(5, 2))",
            "def f(a b) var p = a - b, q = a / b, r = a - b in putd(p * q) : q * r; putd(f(5, 2))",
            "def f(a b c) putd((a + b) + c) : putd(a + (b + c)) : b + a; putd(f(1e16, 1, 1))",
        ],
        generated: 25,
        generate: |rng| Recipe::STRAIGHT.generate(rng),
    },
    Skill {
        name: "dominators",
        points: 3,
        curated: &[
            "def f(a b) if a - b < 0 then 0 else a - b; putd(f(5, 2))",
            "def f(c a b) if c then a - b else (a - b) / (a - b); putd(f(1, 5, 2)) : putd(f(0, 5, 2))",
            "def f(c a b) if c then (a - b) / (a - b) else a - b; putd(f(1, 5, 2)) : putd(f(0, 5, 2))",
            "def f(c a b) (if c then putd(a - b) else 0) : (a - b) / (a - b); putd(f(0, 5, 2)) : putd(f(1, 5, 2))",
            "def f(c a b) putd(a - b) : (if c then putd(1) else 0) : a - b; putd(f(0, 5, 2))",
            "def f(a b) putd(a - b) : for i = 1, 3 in putd(a - b) : putd(i - b); putd(f(5, 2))",
            "def f(n) (while n - 1 > 0 in n = n - 1) : n - 1; putd(f(4))",
        ],
        generated: 35,
        generate: |rng| Recipe { branches: true, loop_depth: 1, ..ORDERED }.generate(rng),
    },
    Skill {
        name: "effects and divisions",
        points: 2,
        curated: &[
            "def f(a) putd(a - 1) - putd(a - 1); putd(f(5))",
            "def g(a) putd(a); def f(a) g(-a) - g(-a); putd(f(5))",
            "def f(a) sin(a) / sin(a) - cos(a); putd(f(1))",
            "def f(a: int, b: int) -> int putd(a / b) : putd(a % b) : a / b; putd(f(7, 2))",
            "def f(a: int, b: int) -> int putd(1) : putd(a / b) : a / b; putd(f(7, 0))",
            "def f(a: int, b: int) -> int (if a < 0 then putd(a / b) else 0) : a / b; putd(f(7, 0))",
        ],
        generated: 20,
        generate: |rng| Recipe { hazards: true, ..ORDERED }.generate(rng),
    },
    Skill {
        name: "whole programs",
        points: 1,
        curated: &["def escape(cr ci) var r = 0, i = 0, n = 0 in\n\
               (while n < 9 && r * r + i * i < 4 in var t = r * r - i * i + cr in i = r * i + i * r + ci : r = t : n = n + 1) : n;\n\
             def norm(x y) if x * x < y * y then y * y else x * x;\n\
             putd(escape(0.5, 0.5)) : putd(norm(1, 2))"],
        generated: 20,
        generate: |rng| generate(rng, &Shape::SMALL),
    },
];
