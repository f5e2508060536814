-- 0 is sun, 1 cloud and 2 rain.
local function tomorrow(sky, roll)
  if sky == 0 then return roll < 70 and 0 or 1 end
  if sky == 1 then return roll < 30 and 0 or roll < 60 and 1 or 2 end
  return roll < 50 and 2 or 1
end

local function rainy_days(days)
  local sky, seed, wet = 0, 1, 0
  for _ = 1, days do
    seed = seed * 48271 % 2147483647
    sky = tomorrow(sky, seed % 100)
    if sky == 2 then wet = wet + 1 end
  end
  return wet
end

print(rainy_days(10000000))
