local sqrt = math.sqrt
local function height(x) return sqrt(1.0 - x * x) end

local function area(strips)
  local sum, width = 0.0, 1 / strips
  for i = 0, strips - 1 do sum = sum + height((i + 0.5) * width) end
  return 4 * sum * width
end

print(string.format("%f", area(25000000)))
