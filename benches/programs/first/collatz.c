#include <stdio.h>

static long steps(long n) {
    long count = 0;
    for (; n != 1; count++) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
    return count;
}

static long longest(long limit) {
    long best = 0;
    for (long n = 1; n <= limit; n++) {
        long length = steps(n);
        if (length > best) best = length;
    }
    return best;
}

int main(void) { printf("%ld\n", longest(300000)); }
