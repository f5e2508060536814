//! The exam of type checking: one right type for each node, and an error in each broken item.

use phasebook_core::front::ast::{ExprId, Program};
use phasebook_core::front::{Diagnostic, Span, Type, Types};
use phasebook_pipeline::front::Front;
use phasebook_protocol::task::types::{Question, Task};

use super::mutate::{change_type, disguise};
use super::rejection::{self, Required, point_at, with_opening_parentheses};
use crate::programs::{Shape, generate, shrink};
use crate::{Exam, Mistake, Problem, Skill};

pub const EXAM: Exam = Exam { id: "types", skills: SKILLS, pose, shrink };

const SKILLS: &[Skill] = &[OPERATORS, LITERALS, VARIABLES, CALLS, ERRORS];

const OPERATORS: Skill = Skill {
    name: "operators and widening",
    points: 2,
    curated: &[
        "1.5 < 2.5",
        "def f(a: int, b: int) -> int -a * b % b",
        "true + true; -true; true < false",
        "def f(a: int, x) !a || x && a == a",
        "def f(b: bool, x) if b then b else x; if 1.0 then true else false",
        "enum E { A } E.A != E.A",
        "def f(a: int, x) x + a",
        "def f(a: int, b: bool) a < b",
        "def f(x) x % x",
        "enum E { A } E.A < E.A",
        "enum E { A } E.A + E.A",
        "enum E { A } -E.A",
        "enum E { A } true && E.A",
        "enum E { A } !E.A",
        "enum E { A } enum F { B } E.A == F.B",
    ],
    generated: 8,
    generate: |rng| disguise(rng, OPERATORS.curated),
};

const LITERALS: Skill = Skill {
    name: "whole-number literals",
    points: 3,
    curated: &[
        "1 / 2; 1 < 2",
        "def f() -> int 1 / 2",
        "def f(n: int) putd(n + 1) : putd(1 + n)",
        "def f(n: int) 2 * -(3 + 4) < n",
        "def f(n: int) putd(if n then 1 else n)",
        "def f(n: int) putd((if 1 then 2 else 3) * n)",
        "def f(n: int) putd((if 1 then 2 else n) + 3) : putd(3 + if 1 then n else 2)",
        "def f() -> int 1 : var a = 2 in if 3 then -4 else 5 % 6",
        "def f(n: int) assert_eq(6, n) : assert_eq(n, 6) : assert_eq(1, 2)",
        "def f() -> int int(1 / 2) + int(3 < 4)",
        "def f(b: bool) b + 1",
        "7 % 2",
        "def f(n: int) putd(n + 1.0)",
        "def f(n: int) var a = 1 in putd(n + a)",
        "def f(n: int) putd(n + (0 : 1))",
    ],
    generated: 20,
    generate: |rng| generate(rng, &Shape { branches: true, floats: false, ..Shape::ARITHMETIC }),
};

const VARIABLES: Skill = Skill {
    name: "variables and loops",
    points: 2,
    curated: &[
        "var a, b = true, c: bool = true, d: int, e = d in e",
        "var n: int = 1, x in n = 2 : x = true",
        "for i: int = 0, 10, 2 in i",
        "def f(n: int) for i = n, i < 3 in i == 1",
        "for i = true, 3 in while 1 in i < 2",
        "var n: int = 1.5 in n",
        "var b: bool in b = 1",
        "for i: int = 0, 2.5 in i",
        "for b: bool = true, b in 1",
        "for i: int = 0, 2, 0.5 in i",
        "enum E { A } for i = E.A, true in 1",
        "enum E { A } for i = 1, E.A in 1",
        "enum E { A } while E.A in 1",
        "enum E { A } if E.A then 1 else 2",
    ],
    generated: 20,
    generate: |rng| generate(rng, &Shape { functions: 1, ..Shape::SMALL }),
};

const CALLS: Skill = Skill {
    name: "calls and results",
    points: 1,
    curated: &[
        "g(1, true) def g(n: int, x) -> bool n < 1",
        "extern g(n: int, x) def f() true",
        "enum E { A } putd(E.A) : sin(true) : assert(int(2)) : float(true) : assert_eq(true, 1.5)",
        "def f(a) a; f(1, 2)",
        "def f(a b) a; f(1)",
        "pow(1)",
        "def f(a) a; f(int(1))",
        "sqrt(int(4))",
        "def f() -> int true",
        "def f() -> bool 1",
        "enum E { A } int(E.A)",
        "assert_eq(int(1), 1.5)",
    ],
    generated: 8,
    generate: |rng| disguise(rng, CALLS.curated),
};

const ERRORS: Skill = Skill {
    name: "the place of each error",
    points: 2,
    curated: &[
        "def f() 1 < 2",
        "def f() -> int 1.5 def g() 1 def h() -> bool 2; 1 % 2",
        "def f(n: int) 1 + 2 * (3 - sin(n))",
        "def f(x) sin(x % x) + cos(x % x)",
    ],
    generated: 30,
    generate: |rng| {
        let valid = generate(rng, &Shape { functions: 1, ..Shape::SMALL });
        change_type(rng, &valid)
    },
};

fn pose(source: &str) -> Result<Problem, String> {
    let front = Front::reference();
    let first_message = |errors: Vec<Diagnostic>| errors[0].message.clone();
    let program = front.parse(source).map_err(first_message)?;
    let bindings = front.names.resolve(&program).map_err(first_message)?;
    let mut broken_items = Vec::new();
    let expected = front.types.check(&program, &bindings).map_err(|errors| {
        let require = |error: Diagnostic| {
            let around: Vec<_> =
                program.exprs.ids().filter(|&id| encloses(&program, id, error.span)).collect();
            let span_of = |id: &ExprId| with_opening_parentheses(source, program[*id].span);
            broken_items.extend(around.last().map(span_of));
            // Blaming the operation rather than its operand is as good.
            Required { window: around.get(1).or(around.first()).map_or(error.span, span_of), error }
        };
        errors.into_iter().map(require).collect()
    });
    let source = source.to_owned();
    Ok(Problem::new::<Task>(&Question { program: program.clone(), bindings }, move |found| {
        let follows_on = |error: &Diagnostic| {
            broken_items.iter().any(|item| (item.start..item.end).contains(&error.span.start))
        };
        rejection::judge(&source, &expected, found, follows_on, |expected, found| {
            compare(&source, &program, expected, &found)
        })
    }))
}

fn encloses(program: &Program, id: ExprId, inner: Span) -> bool {
    program[id].span.start <= inner.start && inner.end <= program[id].span.end
}

fn compare(
    source: &str,
    program: &Program,
    expected: &Types,
    found: &Types,
) -> Result<(), Mistake> {
    if (found.exprs.len(), found.variables.len())
        != (expected.exprs.len(), expected.variables.len())
    {
        return Err(Mistake::new(
            "the tables need one entry for each expression and each variable of the program",
        ));
    }
    let exprs = program
        .exprs
        .iter()
        .map(|(id, expr)| ("an expression", expr.span, expected.exprs[id], found.exprs[id]));
    let variables = program
        .variables
        .iter()
        .map(|(id, v)| ("a variable", v.name.span, expected.variables[id], found.variables[id]));
    let Some((what, span, expected, found)) =
        exprs.chain(variables).find(|(.., expected, found)| expected != found)
    else {
        return Ok(());
    };
    let name = |of| match of {
        Type::Enum(id) if program.enums.get(id).is_none() => "an enum that does not exist",
        _ => of.name(program),
    };
    let remark = format!("this is `{}`, not `{}`", name(expected), name(found));
    Err(Mistake::new(format!("{what} has the wrong type"))
        .with("at", point_at(source, span, &remark)))
}
