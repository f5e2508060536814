# User-defined operators: fuzzy logic over a grid.
def binary& 6 (a b) if a < b then a else b
def binary| 5 (a b) if a < b then b else a
def unary~(a) 1 - a

def rule(a b c) a & ~b | ~a & c | b & c & ~(a | c)

var sum = 0 in
  (for a = 0, 1, 1 / 256 in for b = 0, 1, 1 / 256 in for c = 0, 1, 1 / 512 in sum = sum + rule(a, b, c)) : printd(sum)
