# Recursion with enums: the moves that end on the middle peg.
enum Peg { Left, Middle, Right }

def moves(discs: int, from: Peg, to: Peg, spare: Peg) -> int
  if discs == 0 then 0
  else moves(discs - 1, from, spare, to) + int(to == Peg.Middle) + moves(discs - 1, spare, to, from)

putd(moves(25, Peg.Left, Peg.Right, Peg.Middle))
