local function root(n)
  local low, high = 0, n + 1
  while high - low > 1 do
    local middle = --[[floor]]((low + high) // 2)
    if middle * middle <= n then low = middle else high = middle end
  end
  return low
end

local sum = 0
for k = 1, 1000000 do sum = sum + root(k * 7919 % 10000019) end
print(sum)
