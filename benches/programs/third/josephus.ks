# A divisor that keeps changing: who is left in the circle.
def survivor(people: int, step: int) -> int
  var place: int = 0 in (for size: int = 2, size < people in place = (place + step) % size) : place

var sum: int = 0 in (for step: int = 2, 21 in sum = sum + survivor(1000000, step)) : putd(sum)
