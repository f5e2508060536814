import sys

sys.setrecursionlimit(10000)


def ack(m, n):
    if m == 0:
        return n + 1
    return ack(m - 1, 1) if n == 0 else ack(m - 1, ack(m, n - 1))


print(sum(ack(3, 7 + turn % 3) for turn in range(12)))
