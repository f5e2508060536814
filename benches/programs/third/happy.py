def squares(n):
    total = 0
    while n > 0:
        digit = n % 10
        total += digit * digit
        n //= 10
    return total


def is_happy(n):
    while n != 1 and n != 4:
        n = squares(n)
    return n == 1


print(sum(map(is_happy, range(1, 1500001))))
