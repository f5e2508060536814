//! The exam of the plain translation to x86-64: any code that keeps the rules and behaves alike.

use phasebook_core::machine::Stage;
use phasebook_pipeline::machine::Machine;
use phasebook_protocol::task::x86::{Question, Task};

use super::{Baseline, goal, sources};
use crate::front::running::{ARITHMETIC, BRANCHES, CALLS, ERRORS, LOOPS, ORDER};
use crate::programs::shrink;
use crate::{Exam, Problem, Skill};

pub const EXAM: Exam = Exam { id: "x86", skills: SKILLS, pose, shrink };

const SKILLS: &[Skill] = &[
    Skill {
        name: "frames and output",
        points: 1,
        curated: &[
            "42",
            "putd(1.5); putchard(65)",
            "1 + 2",
            "def f() 7; f()",
            "def f(x) x; f(1); f(2)",
            "def f(a: int, b: int) -> int a; f(4 % 7, var k: int = 1 in k)",
        ],
        generated: 3,
        generate: |rng| format!("putd({}) + putd({} + 0.5)", rng.u8(..), rng.u8(..)),
    },
    Skill { points: 1, ..ARITHMETIC },
    Skill { points: 1, ..BRANCHES },
    Skill { points: 1, ..ORDER },
    Skill { points: 1, ..LOOPS },
    Skill { points: 1, ..CALLS },
    Skill { points: 1, ..ERRORS },
    Skill {
        name: "arguments on the stack",
        points: 2,
        curated: &[
            "def f(a: int, b: int, c: int, d: int, e: int, f: int, g: int) -> int g - a; f(1, 2, 3, 4, 5, 6, 70)",
            "def f(a b c d e f g h i j) putd(a) + putd(h) + putd(i) + putd(j); f(1, 2, 3, 4, 5, 6, 7, 8, 9, 10)",
            "def f(a: int, x, b: int, y) putd(a) + putd(x) + putd(b) + putd(y); f(1, 2.5, 3, 4.5)",
            "def f(a: int, b: int, c: int, d: int, e: int, f: int, g: int) -> int g; f(1, 2, 3, 4, 5, 6, 5000000000); f(1, 2, 3, 4, 5, 6, -5000000000)",
            "# goal: steady stack\n# Whatever a call puts on the stack must come off again.\n\
             def f(a b c d e f g h i j k l m n o p) p\n\
             for i: int = 1, 1100 in f(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16)",
        ],
        generated: 10,
        generate: sources::many_arguments,
    },
    Skill {
        name: "the edges of the instruction set",
        points: 1,
        curated: &[
            "def f(x: int) -> int x + 5000000000; f(1)",
            "def f(x: int) putd(x * -3) + putd(x - 2147483648) + putd(x + 2147483647) + putd(x * 4294967296); f(5)",
            "def f(x: int) putd(x + -2147483648) + putd(x + -2147483649) + putd(x < -5000000000) + putd(-5000000000 - x) + putd(x / -5000000000); f(-10000000001); f(-1)",
            "def f(x: int) putd(x < 3000000000) + putd(x / 5000000000) + putd(x % 2147483648); f(10000000001); f(-1)",
            "def f(a: int, b: int) putd(a / b) + putd(a % b); f(-9223372036854775808, -1); f(5, -1); f(-9223372036854775808, 1)",
            "def f(a: int) putd(a / -1) + putd(a % -1) + putd(-a); f(-9223372036854775808)",
            "def f(a: int, b: int) putd(a < b) + putd(a <= b) + putd(a > b) + putd(a >= b); f(-9223372036854775808, 1); f(1, -1); f(256, 0)",
            "def f(a b) putd(a == b) + putd(a != b) + putd(a < b) + putd(a <= b) + putd(a > b) + putd(a >= b); f(0 / 0, 1); f(1, 0 / 0); f(0 / 0, 0 / 0); f(0, -0)",
            "def f(x) putd(1 / -x) + putd(!x); f(0); f(-0); f(0 / 0); f(0.5)",
            "def f(x) -> int int(x); f(9223372036854775808.0); f(9223372036854774784.0); f(-9223372036854775808.0); f(1 / 0); f(-1 / 0); f(0 / 0)",
            "def f(n: int) putd(!n) + (if n then 1 else 2); f(256); f(4294967296); f(-1); f(0)",
        ],
        generated: 0,
        generate: sources::many_arguments,
    },
];

/// Room for a few frames of any sensible size, which a leak in a loop soon uses up.
const SMALL_STACK_BYTES: u64 = 64 << 10;

fn pose(source: &str) -> Result<Problem, String> {
    let mut baseline =
        Baseline::new(source, |sample| Machine::reference().x86.generate(&sample.anf))?;
    if let Some(stack_bytes) = goal(source, &[("steady stack", SMALL_STACK_BYTES)])? {
        baseline.stack_bytes = stack_bytes;
        // A case that overflows this stack in our own translation is no case.
        baseline.check(&baseline.code, Stage::Final).map_err(|mistake| mistake.summary)?;
    }
    let question = Question { program: baseline.sample.anf.clone() };
    Ok(Problem::new::<Task>(&question, move |answer| {
        baseline.check(&answer, Stage::Final).map(drop)
    }))
}
