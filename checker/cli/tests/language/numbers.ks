def nan() 0 / 0
def least() -> int -9223372036854775808
def id(n: int) -> int n

pub def literals()
  assert_eq(.5 + 5., 5.5) : assert_eq(1e3, 1000) : assert_eq(25E-1, 2.5) : assert_eq(if 1then 2else 3, 2)

pub def whole_literals_follow_their_place()
  assert_eq(1 / 2, 0.5) :
  assert_eq(id(1 / 2), 0) :
  assert_eq(7 / 2 * id(2), 6) :
  assert_eq(if false then id(0) else 7 / 2, 3) :
  assert_eq(id(var x = 1.5 in 0 : 7 / 2), 3) :
  assert_eq(int(7 / 2 * 2), 7)

pub def integers_wrap()
  assert_eq(id(9223372036854775807) + 1, least()) :
  assert_eq(-least(), least()) :
  assert_eq(least() / id(-1), least()) :
  assert_eq(least() % id(-1), 0) :
  assert_eq(id(1) + 5000000000, 5000000001)

pub def division_truncates()
  assert_eq(id(-7) / 2, -3) : assert_eq(id(-7) % 2, -1) : assert_eq(id(7) % -2, 1)

pub def conversions_saturate()
  assert_eq(int(-2.9), -2) : assert_eq(int(-1e300), least()) : assert_eq(int(1e300), least() - 1) :
  assert_eq(int(nan()), 0) : assert_eq(int(true), 1) : assert_eq(float(id(3)) / 2, 1.5)

pub def nan_is_less_and_greater_but_not_equal()
  assert(nan() < 1) : assert(nan() <= 1) : assert(nan() > 1) : assert(nan() >= 1) :
  assert_eq(nan() == nan(), false) : assert(nan() != nan()) : assert_eq(if nan() then 1 else 2, 2) : assert(!nan())

pub def bools_widen() assert_eq(true + true, 2) : assert_eq(var x = 1 < 2 in x = x + 0.5, 1.5)

def plus_zero(x) x + 0
def times_zero(x) x * 0

pub def printing()
  putd(42) :                # expect: 42
  putd(0.1 + 0.2) :         # expect: 0.30000000000000004
  putd(1e21) :              # expect: 1e21
  putd(1e-7) :              # expect: 1e-7
  putd(-1 / 0) :            # expect: -inf
  putd(-nan()) :            # expect: nan
  putd(-0) :                # expect: -0
  putd(plus_zero(-0)) :     # expect: 0
  putd(times_zero(nan())) : # expect: nan
  putd(least()) :           # expect: -9223372036854775808
  putd(1 < 2) :             # expect: true
  printd(2 / 3) :           # expect: 0.666667
  printd(-nan()) :          # expect: nan
  putchard(72.9) : putchard(105) : putchard(10) # expect: Hi
