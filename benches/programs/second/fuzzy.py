def both(a, b):
    return a if a < b else b


def either(a, b):
    return b if a < b else a


def negate(a):
    return 1.0 - a


def rule(a, b, c):
    return either(either(both(a, negate(b)), both(negate(a), c)), both(both(b, c), negate(either(a, c))))


def grid():
    total = 0.0
    for a in [i / 256 for i in range(257)]:
        for b in [i / 256 for i in range(257)]:
            for c in [i / 512 for i in range(513)]:
                total += rule(a, b, c)
    return total


print(f"{grid():f}")
