local function survivor(people, step)
  local place = 0
  for size = 2, people do place = (place + step) % size end
  return place
end

local sum = 0
for step = 2, 21 do sum = sum + survivor(1000000, step) end
print(sum)
