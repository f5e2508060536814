def ways(n, largest):
    if n == 0:
        return 1
    return 0 if n < 0 or largest == 0 else ways(n - largest, largest) + ways(n, largest - 1)


print(ways(72, 72))
