local function is_prime(n)
  local d = 2
  while d * d <= n and n % d ~= 0 do d = d + 1 end
  return d * d > n
end

local function count(limit)
  local found = 0
  for n = 2, limit do
    if is_prime(n) then found = found + 1 end
  end
  return found
end

print(count(700000))
