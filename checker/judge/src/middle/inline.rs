//! The exam of `inline`. A case may set `max_weight` in a comment, as in `# max_weight 12`.

use fastrand::Rng;
use phasebook_core::middle::InlineCalls;
use phasebook_core::middle::ssa::{Operation, Program};
use phasebook_core::prim::FunctionId;
use phasebook_core::support::Table;
use phasebook_opt::{Inline, Pass};
use phasebook_protocol::task::inline::{Question, Task};

use super::cost::Cost;
use super::optimisation::Optimisation;
use crate::programs::{Shape, generate, shrink};
use crate::{Exam, Mistake, Problem, Skill};

pub(super) const EXAM: Exam = Exam { id: "inline", skills: SKILLS, pose, shrink };

const USUAL_MAX_WEIGHT: usize = 40;
const LARGEST_MAX_WEIGHT: usize = 200;

fn pose(case: &str) -> Result<Problem, String> {
    let max_weight = max_weight(case)?;
    let reference = move |program| Inline.inline_calls(program, max_weight);
    // Cleaning gives a function several returns.
    let case = Optimisation::new(case, &[Pass::CopyProp, Pass::Clean], Cost::Calls, reference)?;
    let max_size = max_size(&case.given, max_weight);
    let question = Question { program: case.given.clone(), max_weight };
    Ok(Problem::new::<Task>(&question, move |answer| {
        let size = size_without_copies(&answer);
        let verdict = case.judge(&answer).and_then(|()| match size <= max_size {
            true => Ok(()),
            false => Err(Mistake::new(format!(
                "too much was inlined: copies aside, the result has size {size}, and {max_size} is allowed"
            ))),
        });
        verdict.map_err(|mistake| mistake.with("max_weight", max_weight))
    }))
}

fn max_weight(case: &str) -> Result<usize, String> {
    let Some((_, rest)) = case.split_once("# max_weight") else { return Ok(USUAL_MAX_WEIGHT) };
    let number = rest.split_whitespace().next().and_then(|word| word.parse().ok());
    let refusal = || format!("`# max_weight` takes a number up to {LARGEST_MAX_WEIGHT}");
    number.filter(|&number| number <= LARGEST_MAX_WEIGHT).ok_or_else(refusal)
}

/// Weights are found from the leaves up, so a function that is heavy or recursive never gets one.
fn max_size(program: &Program, max_weight: usize) -> usize {
    let mut weights: Table<FunctionId, Option<usize>> = program.functions.map(|_| None);
    loop {
        let next = program.functions.map(|function| {
            let callees: Option<usize> = function.callees().map(|callee| weights[callee]).sum();
            Some(function.size() + callees?).filter(|&weight| weight <= max_weight)
        });
        if next == weights {
            let callees = program.functions.values().flat_map(|function| function.callees());
            return 3 * (program.size() + callees.filter_map(|id| weights[id]).sum::<usize>());
        }
        weights = next;
    }
}

fn size_without_copies(program: &Program) -> usize {
    let instructions = program.functions.values().flat_map(|function| function.instructions());
    program.size() - instructions.filter(|(_, it)| matches!(it, Operation::Copy(_))).count()
}

fn with_random_limit(rng: &mut Rng, shape: Shape) -> String {
    format!("# max_weight {}\n{}", rng.usize(2..60), generate(rng, &shape))
}

const FLAT: Shape = Shape { effects: true, variables: true, ..Shape::ARITHMETIC };

const SKILLS: &[Skill] = &[
    Skill {
        name: "simple functions",
        points: 3,
        curated: &[
            "def one() 1; putd(one())",
            "def minus(a b) a - b; putd(minus(5, 2))",
            "def same(a) a; putd(same(1) + 1)",
            "def square(x) x * x; putd(square(2) - square(3)) : putd(square(square(2)))",
            "def twice(x) x + x; def first(a b) a; putd(twice(putd(1))) : first(1, putd(2))",
            "def loud(x) putd(x) : x; putd(1) : loud(2) : putd(3) : loud(4) : putd(5)",
            "def bump(n: int, x) n = n + 1 : float(n) * x; var n: int = 1 in putd(bump(n, 2)) : putd(n)",
            "def ratio(a: int, b: int) -> int a / b; putd(ratio(6, 3)) : putd(ratio(1, 0))",
        ],
        generated: 25,
        generate: |rng| generate(rng, &FLAT),
    },
    Skill {
        name: "branches and loops",
        points: 3,
        curated: &[
            "def least(a b) if a < b then a else b; putd(least(1, 2) + least(4, 3))",
            "def sum(n) var s = 0 in (while n > 0 in s = s + n : n = n - 1) : s; putd(sum(3)) : putd(sum(4))",
            "def half(x) x / 2; var x = 20 in while half(x) > 1 in putd(x = half(x))",
            "def size(x) if x < 0 then -x else x; for i = -1, 1 in putd(if i then size(i) else size(7))",
        ],
        generated: 30,
        generate: |rng| generate(rng, &Shape { branches: true, loops: true, depth: 2, ..FLAT }),
    },
    Skill {
        name: "calls within calls",
        points: 2,
        curated: &[
            "def square(x) x * x; def norm(x y) square(x) + square(y); putd(norm(3, 4))",
            "def outer(x) middle(x) + 1; def middle(x) inner(x) * 2; def inner(x) x - 3; putd(outer(9))",
            "# max_weight 4\ndef inner(x) x - 3; def heavy(x) inner(x) * x + x * inner(2) - 1; putd(heavy(9))",
        ],
        generated: 25,
        generate: |rng| generate(rng, &Shape { functions: 4, depth: 2, ..FLAT }),
    },
    Skill {
        name: "recursion and limits",
        points: 2,
        curated: &[
            "def less(n) n - 1; def fact(n) if n < 2 then 1 else n * fact(less(n)); putd(fact(5))",
            "def less(n) n - 1; def even(n) if n then odd(less(n)) else 1; def odd(n) if n then even(less(n)) else 0; putd(even(5))",
            "# max_weight 3\ndef f(x) x * x + 1; putd(f(2))",
            "# max_weight 7\ndef f(x) x + 1; def g(x) f(f(x)); putd(g(2))",
            "# max_weight 10\ndef a(x) x + 1; def b(x) a(a(x)); def c(x) b(b(x)); def d(x) c(c(x));\n\
             def e(x) d(d(x)); def f(x) e(e(x)); def g(x) f(f(x)); def h(x) g(g(x)); putd(b(h(0)))",
        ],
        generated: 30,
        generate: |rng| with_random_limit(rng, Shape { functions: 3, depth: 2, ..Shape::SMALL }),
    },
];
