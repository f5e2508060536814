def farthest(steps):
    seed, x, y, best = 11, 0, 0, 0
    for _ in range(steps):
        seed = seed * 48271 % 2147483647
        way = seed // 7 % 4
        if way == 0:
            x += 1
        elif way == 1:
            x -= 1
        elif way == 2:
            y += 1
        else:
            y -= 1
        if x * x + y * y > best:
            best = x * x + y * y
    return best


print(farthest(10000000))
