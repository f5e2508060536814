local function advance(seed) return seed * 16807 % 2147483647 end

local function estimate(throws)
  local seed, hits = 7, 0
  for _ = 1, throws do
    seed = advance(seed)
    local x = seed / 2147483647
    seed = advance(seed)
    local y = seed / 2147483647
    if x * x + y * y < 1.0 then hits = hits + 1 end
  end
  return 4 * hits / throws
end

print(string.format("%f", estimate(12000000)))
