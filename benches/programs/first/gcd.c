#include <stdio.h>

static long gcd(long a, long b) { return b == 0 ? a : gcd(b, a % b); }

static long total(long limit) {
    long sum = 0;
    for (long a = 1; a <= limit; a++)
        for (long b = 1; b <= limit; b++) sum += gcd(a, b);
    return sum;
}

int main(void) { printf("%ld\n", total(1600)); }
