def root(n):
    low, high = 0, n + 1
    while high - low > 1:
        middle = (low + high) // 2
        if middle * middle <= n:
            low = middle
        else:
            high = middle
    return low


print(sum(root(k * 7919 % 10000019) for k in range(1, 1000001)))
