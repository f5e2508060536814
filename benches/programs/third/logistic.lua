local function high(rate, steps)
  local x, count = 0.3, 0
  for _ = 1, steps do
    x = rate * x * (1.0 - x)
    if x > 0.6 then count = count + 1 end
  end
  return count
end

local sum = 0
for k = 1, 400 do sum = sum + high(3.6 + k / 1024, 50000) end
print(sum)
