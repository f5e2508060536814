# A chaotic map, and a test on it that cannot be predicted.
def high(rate, steps: int) -> int
  var x = 0.3, count: int = 0 in
    (for step: int = 1, step < steps in
      x = rate * x * (1 - x) : if x > 0.6 then count = count + 1 else 0) : count

var sum: int = 0 in (for k: int = 1, 400 in sum = sum + high(3.6 + float(k) / 1024, 50000)) : putd(sum)
