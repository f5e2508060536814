#include <stdio.h>

static double both(double a, double b) { return a < b ? a : b; }
static double either(double a, double b) { return a < b ? b : a; }
static double not(double a) { return 1 - a; }

static double rule(double a, double b, double c) {
    return either(either(both(a, not(b)), both(not(a), c)), both(both(b, c), not(either(a, c))));
}

int main(void) {
    double sum = 0;
    for (double a = 0; a <= 1; a += 1.0 / 256)
        for (double b = 0; b <= 1; b += 1.0 / 256)
            for (double c = 0; c <= 1; c += 1.0 / 512) sum += rule(a, b, c);
    printf("%f\n", sum);
}
