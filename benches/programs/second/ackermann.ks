# Deep recursion.
def ack(m: int, n: int) -> int
  if m == 0 then n + 1 else if n == 0 then ack(m - 1, 1) else ack(m - 1, ack(m, n - 1))

var sum: int = 0 in (for round: int = 0, 11 in sum = sum + ack(3, 7 + round % 3)) : putd(sum)
