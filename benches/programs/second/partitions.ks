# Branching recursion: the partitions of a number.
def ways(n: int, largest: int) -> int
  if n == 0 then 1 else if n < 0 || largest == 0 then 0 else ways(n - largest, largest) + ways(n, largest - 1)

putd(ways(72, 72))
