local function power(base, exponent, modulus)
  local result = 1
  while exponent > 0 do
    if exponent % 2 == 1 then result = result * base % modulus end
    base = base * base % modulus
    exponent = --[[floor]](exponent // 2)
  end
  return result
end

local found = 0
for n = 3, 2000000, 2 do
  if power(2, n - 1, n) == 1 then found = found + 1 end
end
print(found)
