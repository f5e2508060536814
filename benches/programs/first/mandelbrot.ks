# Float loops: the iterations spent on a grid of the Mandelbrot set.
def escape(cr ci) -> int
  var r = 0, i = 0, n: int = 0 in
    (while n < 250 && r * r + i * i <= 4 in
      var next = r * r - i * i + cr in i = 2 * r * i + ci : r = next : n = n + 1) : n

def grid(size: int) -> int
  var total: int = 0 in
    (for y: int = 0, y < size - 1 in
      for x: int = 0, x < size - 1 in
        total = total + escape(3 * float(x) / float(size) - 2, 2 * float(y) / float(size) - 1)) : total

putd(grid(600))
