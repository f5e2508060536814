# Three nested loops: Pythagorean triples by search.
def triples(limit: int) -> int
  var found: int = 0 in
    (for a: int = 1, a < limit in for b = a, b < limit in for c = b, c < limit in
      if a * a + b * b == c * c then found = found + 1 else 0) : found

putd(triples(1000))
