#include <stdio.h>

static long ack(long m, long n) {
    return m == 0 ? n + 1 : n == 0 ? ack(m - 1, 1) : ack(m - 1, ack(m, n - 1));
}

int main(void) {
    long sum = 0;
    for (long round = 0; round <= 11; round++) sum += ack(3, 7 + round % 3);
    printf("%ld\n", sum);
}
