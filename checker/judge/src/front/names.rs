//! The exam of name analysis. The tree fixes every id, so there is one right answer.

use phasebook_core::front::ast::Program;
use phasebook_core::front::{Binding, Bindings, Builtin, Lines};
use phasebook_pipeline::front::Front;
use phasebook_protocol::task::names::{Question, Task};

use super::mutate::{change_name, disguise};
use super::rejection::{self, errors_at_their_own_places, point_at};
use crate::programs::{Shape, generate, shrink};
use crate::{Exam, Mistake, Problem, Skill};

pub const EXAM: Exam = Exam { id: "names", skills: SKILLS, pose, shrink };

const SKILLS: &[Skill] = &[FUNCTIONS, SCOPES, BUILT_INS, TYPES, DUPLICATES, ERRORS];

const FUNCTIONS: Skill = Skill {
    name: "parameters and functions",
    points: 2,
    curated: &[
        "def f(x) x",
        "def f(a b) b - a def g(b a) f(a, b)",
        "def even(n) odd(n) def odd(n) even(n)",
        "def f(f) f(f)",
        "def f(x) x = 1",
        "def binary| (a b) a def unary|(a) a; |1 | 2",
        "def f(x) x; x",
        "def f(x) x def g() x",
        "extern g(x) def f() x",
    ],
    generated: 8,
    generate: |rng| disguise(rng, FUNCTIONS.curated),
};

const SCOPES: Skill = Skill {
    name: "scopes and shadowing",
    points: 3,
    curated: &[
        "var a = 1 in a",
        "def f(a) (var a = 2 in a) + a",
        "def f(a) var a = a in a",
        "var a = 1, b = a, a = b in a",
        "def f(a) (var a = 1, a = 2 in a) + a",
        "def f(i) (for i = i, i, i in i) + i",
        "var a = a in 1",
        "var a = b, b = 1 in a",
        "(for i = 1, 2 in i) + i",
        "if 1 then var a in a else a",
    ],
    generated: 25,
    generate: |rng| generate(rng, &Shape { functions: 1, ..Shape::SMALL }),
};

const BUILT_INS: Skill = Skill {
    name: "built-in functions and externs",
    points: 1,
    curated: &[
        "sin(1) + putd(2)",
        "extern sin(x); sin(1)",
        "sin(1); def sin(x) x",
        "extern f(x) f(1) def f(x) x",
        "extern g(x); 1",
        "extern g(x); g(1)",
        "g(1)",
    ],
    generated: 8,
    generate: |rng| disguise(rng, BUILT_INS.curated),
};

const TYPES: Skill = Skill {
    name: "types and variants",
    points: 1,
    curated: &[
        "def f(a: int, b: bool) -> float var c: int in a",
        "def f(d: Day) -> Day Day.Sunday enum Day { Monday, Sunday }",
        "enum A { X, Y } enum B { Y, X } A.Y == B.Y",
        "def f(int: int) -> int int(int)",
        "extern f(a: long) -> void",
        "enum A { X } enum B { Y } A.Y",
        "A.X : int.X",
        "enum A { X } X",
    ],
    generated: 8,
    generate: |rng| disguise(rng, TYPES.curated),
};

const DUPLICATES: Skill = Skill {
    name: "duplicates",
    points: 1,
    curated: &[
        "enum f { f } def f(f) f extern f(f) extern f(f)",
        "def f() 1 def f() 2",
        "def f(a b a) a",
        "extern f(a a)",
        "enum A { X } enum A { Y } A.X",
        "enum A { X, Y, X }",
        "enum int { X }",
        "def unary~(a) a def unary~(b) b",
    ],
    generated: 8,
    generate: |rng| disguise(rng, DUPLICATES.curated),
};

const ERRORS: Skill = Skill {
    name: "every error, and no other",
    points: 2,
    curated: &["def f(a) a", "a + g(b, c)", "def f(a: T) -> U b def f() c"],
    generated: 30,
    generate: |rng| {
        let valid = generate(rng, &Shape { functions: 1, ..Shape::SMALL });
        (0..2).fold(valid, |source, _| change_name(rng, &source))
    },
};

fn pose(source: &str) -> Result<Problem, String> {
    let front = Front::reference();
    let program = front.parse(source).map_err(|errors| errors[0].message.clone())?;
    let expected = errors_at_their_own_places(front.names.resolve(&program));
    let source = source.to_owned();
    Ok(Problem::new::<Task>(&Question { program: program.clone() }, move |found| {
        rejection::judge(
            &source,
            &expected,
            found,
            |_| false,
            |expected, found| compare(&source, &program, expected, &found),
        )
    }))
}

fn compare(
    source: &str,
    program: &Program,
    expected: &Bindings,
    found: &Bindings,
) -> Result<(), Mistake> {
    if (found.exprs.len(), found.annotations.len())
        != (expected.exprs.len(), expected.annotations.len())
    {
        return Err(Mistake::new(
            "the tables need one entry for each expression and each annotation of the program",
        ));
    }
    if let Some(id) = program.exprs.ids().find(|&id| expected.exprs[id] != found.exprs[id]) {
        return Err(Mistake::new("an expression has the wrong binding")
            .with("at", point_at(source, program[id].span, ""))
            .with("expected", describe(source, program, expected.exprs[id]))
            .with("found", describe(source, program, found.exprs[id])));
    }
    match program.annotations.ids().find(|&id| expected.annotations[id] != found.annotations[id]) {
        Some(id) => Err(Mistake::new("an annotation is bound to the wrong type")
            .with("at", point_at(source, program.annotations[id].span, ""))
            .with("expected", format!("{:?}", expected.annotations[id]))
            .with("found", format!("{:?}", found.annotations[id]))),
        None => Ok(()),
    }
}

fn describe(source: &str, program: &Program, binding: Option<Binding>) -> String {
    let place = |span| Lines::new(source).position(span);
    match binding {
        None => "no binding".into(),
        Some(Binding::Variable(id)) if let Some(variable) = program.variables.get(id) => {
            format!("the variable {id}, declared at {}", place(variable.name.span))
        }
        Some(Binding::Function(id)) if let Some(function) = program.functions.get(id) => {
            format!("the function {id}, defined at {}", place(function.prototype.name_span))
        }
        Some(Binding::Builtin(builtin))
            if let Some((name, _)) = Builtin::all().find(|&(_, known)| known == builtin) =>
        {
            format!("the built-in `{name}`")
        }
        Some(other) => format!("{other:?}"),
    }
}
