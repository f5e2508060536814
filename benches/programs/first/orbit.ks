# Many live floats: two bodies under gravity.
def simulate(steps: int, dt)
  var x1 = 0, y1 = 0, u1 = 0, v1 = -0.1, x2 = 1, y2 = 0, u2 = 0, v2 = 1 in
    (for step: int = 1, step < steps in
      var dx = x2 - x1, dy = y2 - y1, squared = dx * dx + dy * dy, pull = dt / (squared * sqrt(squared)) in
        u1 = u1 + 0.1 * dx * pull : v1 = v1 + 0.1 * dy * pull :
        u2 = u2 - dx * pull : v2 = v2 - dy * pull :
        x1 = x1 + u1 * dt : y1 = y1 + v1 * dt :
        x2 = x2 + u2 * dt : y2 = y2 + v2 * dt) :
    x1 + y1 + x2 + y2

printd(simulate(4000000, 0.001))
