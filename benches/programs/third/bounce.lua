local function bounces(steps, h)
  local x, y, dx, dy, count = 0.5, 0.8, 0.7, 0.0, 0
  for _ = 1, steps do
    dy = dy - 9.8 * h
    x, y = x + dx * h, y + dy * h
    if x < 0.0 or x > 1.0 then dx, count = -dx, count + 1 end
    if y < 0.0 and dy < 0.0 then dy, count = 4.0, count + 1 end
  end
  return count
end

print(bounces(60000000, 0.001))
