# Calls of the mathematics library.
def signal(samples: int)
  var sum = 0 in
    (for i: int = 1, i < samples in
      var t = float(i) / 100000 in sum = sum + sin(7 * t) * exp(-t / 20) + cos(t)) : sum

printd(signal(4000000))
