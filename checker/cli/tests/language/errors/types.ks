enum E { A }
def a(n: int, x) x + n    # expect error: no common type
def b() -> int 1.5        # expect error: expected `int`, found `float`
def c() 7 % 2             # expect error: `%` works on `int`
def d() E.A < E.A         # expect error: type-mismatch
def e(n: int) var x = 1 in putd(n + x) # expect error: type-mismatch
def f() sin(1, 2)         # expect error: argument-count
