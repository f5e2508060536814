# Enums and branches: a Markov chain driven by a linear congruential generator.
enum Sky { Sun, Cloud, Rain }

def tomorrow(sky: Sky, roll: int) -> Sky
  if sky == Sky.Sun then (if roll < 70 then Sky.Sun else Sky.Cloud)
  else if sky == Sky.Cloud then (if roll < 30 then Sky.Sun else if roll < 60 then Sky.Cloud else Sky.Rain)
  else if roll < 50 then Sky.Rain else Sky.Cloud

def rainy_days(days: int) -> int
  var sky = Sky.Sun, seed: int = 1, wet: int = 0 in
    (for day: int = 1, day < days in
      seed = seed * 48271 % 2147483647 :
      sky = tomorrow(sky, seed % 100) :
      if sky == Sky.Rain then wet = wet + 1 else 0) : wet

putd(rainy_days(10000000))
