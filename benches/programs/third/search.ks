# Binary search: integer square roots.
def root(n: int) -> int
  var low: int = 0, high = n + 1 in
    (while high - low > 1 in
      var middle = (low + high) / 2 in if middle * middle <= n then low = middle else high = middle) : low

var sum: int = 0 in (for k: int = 1, 1000000 in sum = sum + root(k * 7919 % 10000019)) : putd(sum)
