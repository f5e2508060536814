# Runge-Kutta steps through small functions.
def force(x v) -x - 0.1 * v * (x * x - 1)

def swing(steps: int, h)
  var x = 1, v = 0 in
    (for step: int = 1, step < steps in
      var a1 = force(x, v), v2 = v + h / 2 * a1, a2 = force(x + h / 2 * v, v2),
          v3 = v + h / 2 * a2, a3 = force(x + h / 2 * v2, v3), v4 = v + h * a3, a4 = force(x + h * v3, v4) in
        x = x + h / 6 * (v + 2 * v2 + 2 * v3 + v4) : v = v + h / 6 * (a1 + 2 * a2 + 2 * a3 + a4)) : x

printd(swing(4000000, 0.0001))
