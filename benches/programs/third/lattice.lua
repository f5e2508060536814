local function points(radius)
  local count = 0
  for x = -radius, radius do
    for y = -radius, radius do
      for z = -radius, radius do
        if x * x + 2 * y * y + 3 * z * z < radius * radius then count = count + 1 end
      end
    end
  end
  return count
end

print(points(250))
