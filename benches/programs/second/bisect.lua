local sqrt = math.sqrt
local function curve(x) return x * (1.0 - x) * (x - 0.3) * 9.0 end

local function length(x0, y0, x1, y1, depth)
  if depth == 0 then return sqrt((x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0)) end
  local x = (x0 + x1) / 2.0
  local y = curve(x)
  return length(x0, y0, x, y, depth - 1) + length(x, y, x1, y1, depth - 1)
end

print(string.format("%f", length(0.0, 0.0, 1.0, 0.0, 24)))
