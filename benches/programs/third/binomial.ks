# Branching recursion: Pascal's rule.
def choose(n: int, k: int) -> int
  if k == 0 || k == n then 1 else choose(n - 1, k - 1) + choose(n - 1, k)

putd(choose(28, 13))
