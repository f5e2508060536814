# Short loops of uncertain length: the happy numbers.
def squares(n: int) -> int
  var sum: int = 0 in (while n > 0 in var digit = n % 10 in sum = sum + digit * digit : n = n / 10) : sum

def is_happy(n: int) -> bool (while n != 1 && n != 4 in n = squares(n)) : n == 1

var found: int = 0 in
  (for n: int = 1, 1500000 in if is_happy(n) then found = found + 1 else 0) : putd(found)
