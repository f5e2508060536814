//! The exam of `copy-prop`.

use phasebook_core::middle::PropagateCopies;
use phasebook_opt::CopyProp;
use phasebook_protocol::task::copy_prop::{Question, Task};

use super::cost::Cost;
use super::generate::Recipe;
use super::optimisation::Optimisation;
use crate::programs::{Shape, generate, shrink};
use crate::{Exam, Problem, Skill};

pub(super) const EXAM: Exam = Exam { id: "copy-prop", skills: SKILLS, pose, shrink };

fn pose(case: &str) -> Result<Problem, String> {
    let reference = |program| CopyProp.propagate_copies(program);
    let case = Optimisation::new(case, &[], Cost::CopiesAndArguments, reference)?;
    let question = Question { program: case.given.clone() };
    Ok(Problem::new::<Task>(&question, move |answer| case.judge(&answer)))
}

const COPYING: Recipe = Recipe { copies: 8, constants: 1, ..Recipe::STRAIGHT };

const SKILLS: &[Skill] = &[
    Skill {
        name: "chains of copies",
        points: 3,
        curated: &[
            "def f(x) x; putd(f(1))",
            "def f(x) var a = x, b = a, c = b in c * a; putd(f(3))",
            "def f(x) var a = x in x = 5 : a + x; putd(f(1))",
            "def f(x y) var t = x in x = y : y = t : x - y; putd(f(1, 3))",
            "def g(a b) a - b; def f(n: int, x) putd(7 / n) : -g(sqrt(x), x); putd(f(2, 9))",
        ],
        generated: 25,
        generate: |rng| COPYING.generate(rng),
    },
    Skill {
        name: "parameters after branches",
        points: 3,
        curated: &[
            "def f(c x) if c then x else x; putd(f(1, 2))",
            "def f(c x y) if c then x else y; putd(f(1, 2, 3)) : putd(f(0, 2, 3))",
            "def f(c x) if c then x else 7; putd(f(1, 2)) : putd(f(0, 2))",
            "def f(c x) if c then 7 else x; putd(f(1, 2)) : putd(f(0, 2))",
            "def f(c: bool, x) var a = x, b = x in (if c then a = b else b = c) : a - b; putd(f(true, 2)) : putd(f(false, 2))",
            "def f(c d x) if c then (if d then x else x) else x; putd(f(1, 0, 2))",
        ],
        generated: 35,
        generate: |rng| Recipe { branches: true, ..COPYING }.generate(rng),
    },
    Skill {
        name: "parameters of loops",
        points: 3,
        curated: &[
            "def f(x n) (while n > 0 in x = x : n = n - 1) : x; putd(f(7, 3))",
            "def f(x n) var a = x in (while n > 0 in a = x : n = n - 1) : a; putd(f(7, 3))",
            "def f(x y n) (while n > 0 in var t = x in x = y : y = t : n = n - 1) : x - y; putd(f(1, 5, 3))",
            "def f(n) var last = n in (while n > 0 in last = n : n = n - 1) : last; putd(f(3))",
            "def f(x n) (while n > 0 in (if n < 2 then x = x else 0) : n = n - 1) : x; putd(f(7, 3))",
            "def f(x) (for i = 1, 2 in for j = 1, 2 in for k = 1, 2 in x = x) : x; putd(f(7))",
        ],
        generated: 35,
        generate: |rng| Recipe { branches: true, loop_depth: 2, ..COPYING }.generate(rng),
    },
    Skill {
        name: "whole programs",
        points: 1,
        curated: &[
            "def gcd(a: int, b: int) -> int if b == 0 then a else gcd(b, a % b); putd(gcd(12, 18))",
        ],
        generated: 25,
        generate: |rng| generate(rng, &Shape::SMALL),
    },
];
