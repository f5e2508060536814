extern odd(n: int) -> bool
extern cos(x)
def even(n: int) -> bool n == 0 || odd(n - 1)
def odd(n: int) -> bool n != 0 && even(n - 1)
def depth(n) if n < 1 then 0 else 1 + depth(n - 1)
def sin(x) x + 1

enum Light { Red, Green }
enum Coin { Heads, Tails }

def wide(a: int, b, c: int, d, e: int, f, g: int, h, i: int, j, k: int, l, m: int, n, o, p, q)
  if a > 0 then wide(a - 1, d, e, f, g, h, i, j, k, l, m, n, c, o, p, q, b) else float(c - 2 * m) + b - 3 * q

pub def mutual_recursion() assert(even(10)) : assert(odd(7))

pub def ten_thousand_calls_deep() assert_eq(depth(10000), 10000)

pub def a_definition_hides_a_built_in() assert_eq(sin(0), 1) : assert_eq(cos(0), 1)

pub def arguments_beyond_the_registers() assert_eq(wide(1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16), 0)

pub def enums_start_at_their_first_variant()
  var coin: Coin in putd(coin) : # expect: Coin.Heads
  assert(coin != Coin.Tails)
