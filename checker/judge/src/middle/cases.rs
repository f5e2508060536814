//! The cases that the two translations from A-normal form share.

use crate::programs::Shape;

pub(super) const STRAIGHT: Shape =
    Shape { functions: 2, variables: true, effects: true, ..Shape::ARITHMETIC };

pub(super) const STRAIGHT_LINE: &[&str] = &[
    "putd(42)",
    "putd(7 - 2) : putd(-(1 / 4))",
    "def f(x) 10 - x; putd(f(3))",
    "def f(a: int, b: int) -> int putd(a / b) : putd(100 % a) : a % b; putd(f(17, 5))",
    "def f(x) x = x + 1 : x = x * 2 : x; putd(f(3))",
    "var x = 1 in putd(x + (x = 5)) : putd(x)",
    "var a = 1, b = a in a = 2 : putd(a) : putd(b)",
    "var a = 0, b = 0 in a = b = 3 : putd(a + b)",
    "putd(1) - putd(2)",
    "def f(a, n: int, b, m: int, c) putd(a - b / c) : putd(n - m); f(1, 2, 3, 4, 5)",
    "putd(pow(2, 5)) : putd(int(2.5)) : putd(!1)",
    "def f(n: int) -> int putd(1) : 7 / n; putd(f(0))",
];

pub(super) const BRANCHES: &[&str] = &[
    "def f(c) if c then 1 else 2; putd(f(1)) : putd(f(0))",
    "def f(c) if c then putd(1) else putd(2); f(1) : f(0)",
    "def f(n: int) -> int if n then n else -1; putd(f(2)) : putd(f(0)) : putd(f(-2))",
    "putd(if true then 1 else 2) : putd(if false then 1 else 2)",
    "def f(c x) (if c then x = 1 else 0) : x; putd(f(1, 5)) : putd(f(0, 5))",
    "def f(c x) (if c then 0 else x = 1) : x; putd(f(1, 5)) : putd(f(0, 5))",
    "def f(c x) if c then x = 1 else x + 1; putd(f(1, 5)) : putd(f(0, 5))",
    "def f(c x) (if c then (x = 1 : x = x + 2) else x = x * 2) : x; putd(f(1, 5)) : putd(f(0, 5))",
    "def f(c x y) (if c then x = y else y = 0) : x - y; putd(f(1, 5, 3)) : putd(f(0, 5, 3))",
    "def f(c d x) (if c then (if d then x = 1 else 0) else x = 2) : x; putd(f(1, 1, 5)) : putd(f(1, 0, 5)) : putd(f(0, 0, 5))",
    "def f(c x) if c then (var y = x in y = y + 1) else x; putd(f(1, 5)) : putd(f(0, 5))",
    "def f(x) putd(x < 1 && (x = 7) > 0 || (x = x + 1) > 3) : x; putd(f(0)) : putd(f(2))",
];

pub(super) const LOOPS: &[&str] = &[
    "def f(n) while n > 0 in putd(n) : n = n - 1; putd(f(3)) : putd(f(0))",
    "for i = 1, 3 in putd(i)",
    "def f(n: int) while n in putd(n = n / 2); f(-4) : f(4294967296)",
    "def f(n) var s = 0 in (while n > 0 in s = s + n : n = n - 1) : s; putd(f(4)) : putd(f(0))",
    "def f(n) (while (n = n - 1) > 0 in putd(n)) : n; putd(f(3))",
    "def f(a b) (for i = 1, 3 in var t = a in a = b : b = t) : a - b; putd(f(1, 5))",
    "def f(n) var last = 0 in (while n > 0 in last = n : n = n - 1) : last; putd(f(3))",
    "def f(n) var s = 0 in (while n > 0 in (if n < 3 then s = s + 1 else 0) : n = n - 1) : s; putd(f(4))",
    "def f(n) var s = 0 in (while n > 0 in (if n < 3 then 0 else s = s + 1) : n = n - 1) : s; putd(f(4))",
    "var s = 0 in (for i = 1, 3 in for j = 1, j < i in s = s + i * j) : putd(s)",
    "def f(n) (while n > 0 && n != 2 in n = n - 1) : n; putd(f(5))",
    "def f(c x) (if c then (while x < 9 in x = x * 2) else 0) : x; putd(f(1, 2)) : putd(f(0, 2))",
];

/// Copying what follows an `if` into both its arms makes 1,024 copies of the end of this.
pub(super) const BRANCHES_IN_A_ROW: &str = "def f(x)\n\
    (if x < 1 then 1 else 0) + (if x < 2 then 1 else 0) + (if x < 3 then 1 else 0) +\n\
    (if x < 4 then 1 else 0) + (if x < 5 then 1 else 0) + (if x < 6 then 1 else 0) +\n\
    (if x < 7 then 1 else 0) + (if x < 8 then 1 else 0) + (if x < 9 then 1 else 0) +\n\
    (if x < 10 then 1 else 0);\n\
    putd(f(4))";
