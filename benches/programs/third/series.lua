local function exponential(x)
  local sum, term = 1.0, 1.0
  for n = 1, 20 do
    term = term * x / n
    sum = sum + term
  end
  return sum
end

local area = 0.0
for k = 1, 2500000 do area = area + exponential(k / 1250000) / 1250000 end
print(string.format("%f", area))
