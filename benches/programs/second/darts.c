#include <stdio.h>

static long next(long seed) { return seed * 16807 % 2147483647; }

static double estimate(long throws) {
    long seed = 7, hits = 0;
    for (long throw = 1; throw <= throws; throw++) {
        double x = (seed = next(seed)) / 2147483647.0;
        double y = (seed = next(seed)) / 2147483647.0;
        if (x * x + y * y < 1) hits++;
    }
    return 4.0 * hits / throws;
}

int main(void) { printf("%f\n", estimate(12000000)); }
