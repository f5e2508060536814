# Recursion on floats: a curve's length, by halving.
def curve(x) x * (1 - x) * (x - 0.3) * 9

def length(x0 y0 x1 y1, depth: int)
  if depth == 0 then sqrt((x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0))
  else var x = (x0 + x1) / 2, y = curve(x) in length(x0, y0, x, y, depth - 1) + length(x, y, x1, y1, depth - 1)

printd(length(0, 0, 1, 0, 24))
