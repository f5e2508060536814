# Loops that end on convergence: cube roots by Newton's method.
def cube_root(a)
  var x = a / 3 + 1 in (while fabs(x * x * x - a) > 1e-9 * a in x = (2 * x + a / (x * x)) / 3) : x

var sum = 0 in (for a = 1, 700000 in sum = sum + cube_root(a)) : printd(sum)
