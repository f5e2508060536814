# Trial division: a divisor that is not constant.
def is_prime(n: int) -> bool
  var d: int = 2 in (while d * d <= n && n % d != 0 in d = d + 1) : d * d > n

def count(limit: int) -> int
  var found: int = 0 in (for n: int = 2, n < limit in if is_prime(n) then found = found + 1 else 0) : found

putd(count(700000))
