//! Skills that every way of running a program needs. Each exam sets their points.

use crate::Skill;
use crate::programs::{Shape, generate};

pub const ARITHMETIC: Skill = Skill {
    name: "arithmetic",
    points: 0,
    curated: &[
        "1 + 2 * 3",
        "def f(a b) a - b / 4; f(10, 2); printd(-f(0, 0))",
        "def f(a: int, b: int) -> int -a * b - 1; f(6, 7); f(9223372036854775807, 2)",
        "def f(a: int, b: int) putd(a / b) + putd(a % b); f(7, 2); f(-7, 2); f(7, -2); f(7, -1); f(-9223372036854775808, -1)",
        "def f(x) -> int int(x); f(2.9); f(-2.9); f(1e300); f(-1e300); f(0 / 0); float(int(-3))",
        "sqrt(2); pow(2, 10); atan2(1, 2); fabs(-1) + floor(1.5) + 2 * ceil(1.5); putchard(65)",
    ],
    generated: 15,
    generate: |rng| generate(rng, &Shape::ARITHMETIC),
};

pub const BRANCHES: Skill = Skill {
    name: "comparisons and branches",
    points: 0,
    curated: &[
        "if 1 < 2 then putd(1) else putd(2)",
        "def f(a b) putd(a < b) + putd(a <= b) + putd(a > b) + putd(a >= b) + putd(a == b) + putd(a != b);\n\
         f(1, 2); f(2, 2); f(2, 1); f(0 / 0, 1)",
        "def f(a: int, b: int) putd(a < b) + putd(a <= b) + putd(a > b) + putd(a >= b) + putd(a == b) + putd(a != b);\n\
         f(-1, 2); f(2, 2); f(2, -1)",
        "def f(x) if x then 1 else 2; f(0); f(-3); f(0 / 0); !0; !5; (1 < 2) + 1",
        "def f(n: int) putd(!n) : (while n in putd(n = n / 2)) : if n - 2 then 1 else 2; f(-4); f(4294967296)",
        "false && putd(1); true || putd(2); true && putd(3); false || putd(4)",
        "def f(a b) if a then (if b then 1 else 2) else (if b then 3 else 4); f(1, 0); f(0, 1)",
        "def f(n: int) -> int 1 + (if n < 0 then 7 / n else n % 3); f(-2); f(5)",
    ],
    generated: 15,
    generate: |rng| {
        generate(
            rng,
            &Shape { branches: true, effects: true, other_types: true, ..Shape::ARITHMETIC },
        )
    },
};

pub const ORDER: Skill = Skill {
    name: "variables and the order of effects",
    points: 0,
    curated: &[
        "putd(1) - putd(2)",
        "var x = 1 in x + (x = 5)",
        "def g(a b c) a - b * c; var x = 1 in g(x, x = x + 1, x)",
        "def f(x) (x = x + 1) * x; var x = 3 in f(x) + x",
        "var a = 1, b = a in (a = 2) + (a = 3) + b",
        "var a: int = 7 in a / (a = 2)",
        "pow(putd(1) + 2, putd(2) + 3)",
    ],
    generated: 20,
    generate: |rng| generate(rng, &Shape { variables: true, effects: true, ..Shape::ARITHMETIC }),
};

pub const LOOPS: Skill = Skill {
    name: "loops",
    points: 0,
    curated: &[
        "var i = 0 in while i < 3 in putd(i = i + 1)",
        "while false in putd(1)",
        "for i = 0, i < 3 in putd(i)",
        "for i = 5, i < 0 in putd(i)",
        "for i = 1, 3 in putd(i); for i: int = 1, 6, 2 in putd(i); for i = 9, 3 in putd(i)",
        "for i = putd(1), (putd(4) : i < 1), (putd(3) : 1) in putd(2)",
        "for i = 0, i < 5 in putd(i) : i = i + 2",
        "for i = 0, (i = i + 1) < 6, (i = i + 1) in putd(i)",
        "for i = 0 / 0, 3 in putd(i)",
        "for i = 1, 2 in var sum in putd(sum = sum + i)",
    ],
    generated: 15,
    generate: |rng| {
        generate(
            rng,
            &Shape {
                loops: true,
                variables: true,
                effects: true,
                branches: true,
                ..Shape::ARITHMETIC
            },
        )
    },
};

pub const CALLS: Skill = Skill {
    name: "calls and recursion",
    points: 0,
    curated: &[
        "def fib(x) if x < 3 then 1 else fib(x - 1) + fib(x - 2); fib(10)",
        "def even(n: int) -> bool n == 0 || odd(n - 1) def odd(n: int) -> bool n != 0 && even(n - 1); even(7)",
        "def f(n) var mine = n in (if n > 0 then f(n - 1) else 0) : putd(mine); f(3)",
        "def f(a b) a - b; f(f(9, 1), f(5, 3))",
        "def sin(x) x + 1 def rt_printd(x) 7; printd(sin(0) + rt_printd(1))",
        "def depth(n) if n < 1 then 0 else 1 + depth(n - 1); depth(2000)",
    ],
    generated: 10,
    generate: |rng| generate(rng, &Shape { traps: false, ..Shape::SMALL }),
};

pub const ERRORS: Skill = Skill {
    name: "run-time errors",
    points: 0,
    curated: &[
        "def f(n: int) -> int 6 / n; f(2); f(0); f(3)",
        "def f(n: int) putd(1) :\n  6 % n : putd(2); f(0)",
        "def f(n: int) -> int if n == 0 then 0 else 6 / n; f(0)",
        "assert(1 < 2); assert_eq(1 + 1, 3); putd(4)",
    ],
    generated: 10,
    generate: |rng| generate(rng, &Shape { floats: false, ..Shape::SMALL }),
};
