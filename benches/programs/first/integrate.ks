# A small function called from a hot loop: the area of a circle, by the midpoint rule.
def height(x) sqrt(1 - x * x)

def area(strips: int)
  var sum = 0, width = 1 / float(strips) in
    (for i: int = 0, i < strips - 1 in sum = sum + height((float(i) + 0.5) * width)) : 4 * sum * width

printd(area(25000000))
