def bounces(steps, h):
    x, y, dx, dy, count = 0.5, 0.8, 0.7, 0.0, 0
    for _ in range(steps):
        dy -= 9.8 * h
        x += dx * h
        y += dy * h
        if x < 0.0 or x > 1.0:
            dx, count = -dx, count + 1
        if y < 0.0 and dy < 0.0:
            dy, count = 4.0, count + 1
    return count


print(bounces(60000000, 0.001))
