def power(base, exponent, modulus):
    result = 1
    while exponent > 0:
        if exponent % 2 == 1:
            result = result * base % modulus
        base = base * base % modulus
        exponent //= 2
    return result


print(sum(power(2, n - 1, n) == 1 for n in range(3, 2000001, 2)))
