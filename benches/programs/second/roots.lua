local abs = math.abs

local function cube_root(a)
  local x = a / 3.0 + 1.0
  while abs(x * x * x - a) > 1e-9 * a do x = (2.0 * x + a / (x * x)) / 3.0 end
  return x
end

local sum = 0.0
for a = 1.0, 700000.0 do sum = sum + cube_root(a) end
print(string.format("%f", sum))
