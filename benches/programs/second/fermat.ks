# Modular powers: the numbers that pass Fermat's test to base 2.
def power(base: int, exponent: int, modulus: int) -> int
  var result: int = 1 in
    (while exponent > 0 in
      (if exponent % 2 == 1 then result = result * base % modulus else 0) :
      base = base * base % modulus : exponent = exponent / 2) : result

var found: int = 0 in (for n: int = 3, 2000000, 2 in found = found + int(power(2, n - 1, n) == 1)) : putd(found)
