pub def before_any_definition() assert_eq(6 / 2 > 2, true)

def binary| 5 (a b) if a then 1 else if b then 1 else 0
def binary^ 50 (a b) if b < 1 then 1 else a * a ^ (b - 1)
def binary@ (a b) 10 * a + b
def unary~(v) 100 - v
def binary/ 1 (a b) a - b

pub def precedence() assert_eq(0 | 2 < 1, 0) : assert_eq(2 * 3 ^ 2, 18) : assert_eq(1 + 2 @ 3 * 2, 27)

pub def left_associative() assert_eq(1 @ 2 @ 3, 123)

pub def prefix() assert_eq(~1 + ~~1, 100)

pub def taking_over() assert_eq((6 / 2 + 1), 3)
