local function squares(n)
  local sum = 0
  while n > 0 do
    local digit = n % 10
    sum = sum + digit * digit
    n = --[[floor]](n // 10)
  end
  return sum
end

local function is_happy(n)
  while n ~= 1 and n ~= 4 do n = squares(n) end
  return n == 1
end

local found = 0
for n = 1, 1500000 do
  if is_happy(n) then found = found + 1 end
end
print(found)
