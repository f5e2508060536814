#include <stdio.h>

static int is_prime(long n) {
    long d = 2;
    while (d * d <= n && n % d != 0) d++;
    return d * d > n;
}

static long count(long limit) {
    long found = 0;
    for (long n = 2; n <= limit; n++)
        if (is_prime(n)) found++;
    return found;
}

int main(void) { printf("%ld\n", count(700000)); }
