local function farthest(steps)
  local seed, x, y, best = 11, 0, 0, 0
  for _ = 1, steps do
    seed = seed * 48271 % 2147483647
    local way = --[[floor]](seed // 7) % 4
    if way == 0 then x = x + 1 elseif way == 1 then x = x - 1
    elseif way == 2 then y = y + 1 else y = y - 1 end
    if x * x + y * y > best then best = x * x + y * y end
  end
  return best
end

print(farthest(10000000))
