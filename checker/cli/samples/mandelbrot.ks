# Float loops: the Mandelbrot set, in characters.
def escape(cr ci) -> int
  var r = 0, i = 0, n: int = 0 in
    (while n < 1000 && r * r + i * i <= 4 in
      var next = r * r - i * i + cr in i = 2 * r * i + ci : r = next : n = n + 1) : n

def shade(n: int) if n == 1000 then 35 else if n > 9 then 43 else if n > 4 then 46 else 32

for row = 0, 24 in
  (for column = 0, 71 in putchard(shade(escape(column / 24 - 2.25, row / 10 - 1.2)))) : putchard(10)
