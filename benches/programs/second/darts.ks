# Integers and floats together: pi by throwing darts.
def next(seed: int) -> int seed * 16807 % 2147483647

def estimate(throws: int)
  var seed: int = 7, hits: int = 0 in
    (for throw: int = 1, throw < throws in
      var x = float(seed = next(seed)) / 2147483647, y = float(seed = next(seed)) / 2147483647 in
        if x * x + y * y < 1 then hits = hits + 1 else 0) : 4 * float(hits) / float(throws)

printd(estimate(12000000))
