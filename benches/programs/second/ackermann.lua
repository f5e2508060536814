local function ack(m, n)
  if m == 0 then return n + 1 elseif n == 0 then return ack(m - 1, 1) end
  return ack(m - 1, ack(m, n - 1))
end

local sum = 0
for round = 0, 11 do sum = sum + ack(3, 7 + round % 3) end
print(sum)
