def force(x, v):
    return -x - 0.1 * v * (x * x - 1.0)


def swing(steps, h):
    x, v = 1.0, 0.0
    for _ in range(steps):
        a1 = force(x, v)
        v2 = v + h / 2.0 * a1
        a2 = force(x + h / 2.0 * v, v2)
        v3 = v + h / 2.0 * a2
        a3 = force(x + h / 2.0 * v2, v3)
        v4 = v + h * a3
        a4 = force(x + h * v3, v4)
        x = x + h / 6.0 * (v + 2.0 * v2 + 2.0 * v3 + v4)
        v = v + h / 6.0 * (a1 + 2.0 * a2 + 2.0 * a3 + a4)
    return x


print(f"{swing(4000000, 0.0001):f}")
