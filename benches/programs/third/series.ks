# Float division in a short loop: the exponential, by its series.
def exponential(x)
  var sum = 1, term = 1 in (for n: int = 1, 20 in term = term * x / float(n) : sum = sum + term) : sum

var area = 0 in
  (for k: int = 1, 2500000 in area = area + exponential(float(k) / 1250000) / 1250000) : printd(area)
