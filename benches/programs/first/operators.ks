# User-defined operators, each of which is a call until it is inlined.
def unary~(v) if v then 0 else 1
def binary| 5 (a b) if a then 1 else if b then 1 else 0
def binary& 6 (a b) if ~a then 0 else ~~b
def binary^ 50 (a b) if b < 1 then 1 else a * a ^ (b - 1)

def inside(x y) x ^ 2 + y ^ 2 < 1 & ~(x ^ 3 < y | y ^ 2 < x - 0.5)

def area(step)
  var hits = 0 in
    (for y = -1, y < 1, step in for x = -1, x < 1, step in hits = hits + inside(x, y)) : hits

printd(area(1 / 1024))
