#include <stdio.h>

static long digit_sum(long n) {
    long sum = 0;
    for (; n > 0; n /= 10) sum += n % 10;
    return sum;
}

static long count(long limit) {
    long found = 0;
    for (long n = 1; n <= limit; n++) found += n % digit_sum(n) == 0;
    return found;
}

int main(void) { printf("%ld\n", count(6000000)); }
