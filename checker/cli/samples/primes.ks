# Integer loops.
def is_prime(n: int) -> bool
  var d: int = 2 in (while d * d <= n && n % d != 0 in d = d + 1) : d * d > n

var count: int = 0 in (for n: int = 2, 100000 in count = count + int(is_prime(n))) : count
