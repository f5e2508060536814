#include <stdio.h>

static long ways(long n, long largest) {
    if (n == 0) return 1;
    return n < 0 || largest == 0 ? 0 : ways(n - largest, largest) + ways(n, largest - 1);
}

int main(void) { printf("%ld\n", ways(72, 72)); }
