local function digit_sum(n)
  local sum = 0
  while n > 0 do
    sum = sum + n % 10
    n = --[[floor]](n // 10)
  end
  return sum
end

local function count(limit)
  local found = 0
  for n = 1, limit do
    if n % digit_sum(n) == 0 then found = found + 1 end
  end
  return found
end

print(count(6000000))
