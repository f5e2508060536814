#include <math.h>
#include <stdio.h>

static double signal(long samples) {
    double sum = 0;
    for (long i = 1; i <= samples; i++) {
        double t = i / 100000.0;
        sum = sum + sin(7 * t) * exp(-t / 20) + cos(t);
    }
    return sum;
}

int main(void) { printf("%f\n", signal(4000000)); }
