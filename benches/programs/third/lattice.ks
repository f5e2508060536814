# Three nested loops: the whole-numbered points inside an ellipsoid.
def points(radius: int) -> int
  var count: int = 0 in
    (for x = -radius, x < radius in for y = -radius, y < radius in for z = -radius, z < radius in
      if x * x + 2 * y * y + 3 * z * z < radius * radius then count = count + 1 else 0) : count

putd(points(250))
