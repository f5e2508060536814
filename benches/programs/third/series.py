def exponential(x):
    total = term = 1.0
    for n in range(1, 21):
        term = term * x / n
        total += term
    return total


def main():
    area = 0.0
    for k in range(1, 2500001):
        area += exponential(k / 1250000) / 1250000
    print(f"{area:f}")


main()
