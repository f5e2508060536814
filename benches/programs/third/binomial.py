def choose(n, k):
    return 1 if k == 0 or k == n else choose(n - 1, k - 1) + choose(n - 1, k)


print(choose(28, 13))
