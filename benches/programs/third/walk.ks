# Remainders and branches: how far a random walk strays.
def farthest(steps: int) -> int
  var seed: int = 11, x: int = 0, y: int = 0, best: int = 0 in
    (for step: int = 1, step < steps in
      var way = (seed = seed * 48271 % 2147483647) / 7 % 4 in
        (if way == 0 then x = x + 1 else if way == 1 then x = x - 1
         else if way == 2 then y = y + 1 else y = y - 1) :
        if x * x + y * y > best then best = x * x + y * y else 0) : best

putd(farthest(10000000))
