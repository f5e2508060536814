local function negate(v) if v ~= 0 then return 0 else return 1 end end
local function either(a, b) if a ~= 0 then return 1 elseif b ~= 0 then return 1 else return 0 end end
local function both(a, b) if negate(a) ~= 0 then return 0 else return negate(negate(b)) end end
local function power(a, b) if b < 1 then return 1.0 else return a * power(a, b - 1) end end

local function inside(x, y)
  return both(power(x, 2) + power(y, 2) < 1 and 1 or 0,
    negate(either(power(x, 3) < y and 1 or 0, power(y, 2) < x - 0.5 and 1 or 0)))
end

local function area(step)
  local hits = 0
  for y = -1.0, 1.0, step do
    for x = -1.0, 1.0, step do hits = hits + inside(x, y) end
  end
  return hits
end

print(string.format("%f", area(1 / 1024)))
