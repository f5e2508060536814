enum Day { Monday, Saturday, Sunday }

def fib(x) if x < 3 then 1 else fib(x-1) + fib(x-2)
def gcd(a: int, b: int) -> int  if b == 0 then a else gcd(b, a % b)
def weekend(day: Day) -> bool   day == Day.Saturday || day == Day.Sunday

pub def days() assert(weekend(Day.Sunday)) : assert_eq(gcd(12, 18), 6);

for i = 1, 10, 1 in putd(fib(i))
# expect: 1
# expect: 1
# expect: 2
# expect: 3
# expect: 5
# expect: 8
# expect: 13
# expect: 21
# expect: 34
# expect: 55
