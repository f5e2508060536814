# Tail calls.
def gcd(a: int, b: int) -> int if b == 0 then a else gcd(b, a % b)

def total(limit: int) -> int
  var sum: int = 0 in (for a: int = 1, a < limit in for b: int = 1, b < limit in sum = sum + gcd(a, b)) : sum

putd(total(1600))
