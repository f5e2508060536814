def share(total: int, parts: int) -> int
  total / parts # expect run-time error: division by zero

putd(share(6, 3)); # expect: 2
putd(share(6, 0));
putd(7)
