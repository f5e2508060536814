# Floats with rare branches: a ball in a box.
def bounces(steps: int, h) -> int
  var x = 0.5, y = 0.8, dx = 0.7, dy = 0, count: int = 0 in
    (for step: int = 1, step < steps in
      dy = dy - 9.8 * h : x = x + dx * h : y = y + dy * h :
      (if x < 0 || x > 1 then dx = -dx : count = count + 1 else 0) :
      (if y < 0 && dy < 0 then dy = 4 : count = count + 1 else 0)) : count

putd(bounces(60000000, 0.001))
