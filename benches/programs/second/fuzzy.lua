local function both(a, b) if a < b then return a else return b end end
local function either(a, b) if a < b then return b else return a end end
local function negate(a) return 1.0 - a end

local function rule(a, b, c)
  return either(either(both(a, negate(b)), both(negate(a), c)), both(both(b, c), negate(either(a, c))))
end

local sum = 0.0
for a = 0.0, 1.0, 1 / 256 do
  for b = 0.0, 1.0, 1 / 256 do
    for c = 0.0, 1.0, 1 / 512 do sum = sum + rule(a, b, c) end
  end
end
print(string.format("%f", sum))
