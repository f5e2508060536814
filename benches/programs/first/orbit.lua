local sqrt = math.sqrt

local function simulate(steps, dt)
  local x1, y1, u1, v1, x2, y2, u2, v2 = 0.0, 0.0, 0.0, -0.1, 1.0, 0.0, 0.0, 1.0
  for _ = 1, steps do
    local dx, dy = x2 - x1, y2 - y1
    local squared = dx * dx + dy * dy
    local pull = dt / (squared * sqrt(squared))
    u1 = u1 + 0.1 * dx * pull; v1 = v1 + 0.1 * dy * pull
    u2 = u2 - dx * pull; v2 = v2 - dy * pull
    x1 = x1 + u1 * dt; y1 = y1 + v1 * dt
    x2 = x2 + u2 * dt; y2 = y2 + v2 * dt
  end
  return x1 + y1 + x2 + y2
end

print(string.format("%f", simulate(4000000, 0.001)))
