def cube_root(a):
    x = a / 3.0 + 1.0
    while abs(x * x * x - a) > 1e-9 * a:
        x = (2.0 * x + a / (x * x)) / 3.0
    return x


total = 0.0
for a in range(1, 700001):
    total += cube_root(float(a))
print(f"{total:f}")
