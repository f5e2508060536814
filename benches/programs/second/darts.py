def advance(seed):
    return seed * 16807 % 2147483647


def estimate(throws):
    seed, hits = 7, 0
    for _ in range(throws):
        seed = advance(seed)
        x = seed / 2147483647
        seed = advance(seed)
        y = seed / 2147483647
        if x * x + y * y < 1.0:
            hits += 1
    return 4 * hits / throws


print(f"{estimate(12000000):f}")
