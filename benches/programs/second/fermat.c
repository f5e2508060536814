#include <stdio.h>

static long power(long base, long exponent, long modulus) {
    long result = 1;
    for (; exponent > 0; exponent /= 2) {
        if (exponent % 2 == 1) result = result * base % modulus;
        base = base * base % modulus;
    }
    return result;
}

int main(void) {
    long found = 0;
    for (long n = 3; n <= 2000000; n += 2) found += power(2, n - 1, n) == 1;
    printf("%ld\n", found);
}
