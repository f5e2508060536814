# Division by constants: the numbers that their digit sum divides.
def digit_sum(n: int) -> int
  var sum: int = 0 in (while n > 0 in sum = sum + n % 10 : n = n / 10) : sum

def count(limit: int) -> int
  var found: int = 0 in (for n: int = 1, n < limit in found = found + int(n % digit_sum(n) == 0)) : found

putd(count(6000000))
