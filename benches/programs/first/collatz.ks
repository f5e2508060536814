# Integer loops with a branch that cannot be predicted.
def steps(n: int) -> int
  var count: int = 0 in
    (while n != 1 in n = (if n % 2 == 0 then n / 2 else 3 * n + 1) : count = count + 1) : count

def longest(limit: int) -> int
  var best: int = 0 in
    (for n: int = 1, n < limit in var length = steps(n) in if length > best then best = length else 0) : best

putd(longest(300000))
