local function escape(cr, ci)
  local r, i, n = 0.0, 0.0, 0
  while n < 250 and r * r + i * i <= 4.0 do
    r, i, n = r * r - i * i + cr, 2.0 * r * i + ci, n + 1
  end
  return n
end

local function grid(size)
  local total = 0
  for y = 0, size - 1 do
    for x = 0, size - 1 do total = total + escape(3 * x / size - 2, 2 * y / size - 1) end
  end
  return total
end

print(grid(600))
