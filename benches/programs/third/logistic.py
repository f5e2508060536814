def high(rate, steps):
    x, count = 0.3, 0
    for _ in range(steps):
        x = rate * x * (1.0 - x)
        if x > 0.6:
            count += 1
    return count


print(sum(high(3.6 + k / 1024, 50000) for k in range(1, 401)))
