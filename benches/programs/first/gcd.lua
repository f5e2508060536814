local function gcd(a, b)
  if b == 0 then return a end
  return gcd(b, a % b)
end

local function total(limit)
  local sum = 0
  for a = 1, limit do
    for b = 1, limit do sum = sum + gcd(a, b) end
  end
  return sum
end

print(total(1600))
