local sin, cos, exp = math.sin, math.cos, math.exp

local function signal(samples)
  local sum = 0.0
  for i = 1, samples do
    local t = i / 100000
    sum = sum + sin(7 * t) * exp(-t / 20) + cos(t)
  end
  return sum
end

print(string.format("%f", signal(4000000)))
