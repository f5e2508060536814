#include <math.h>
#include <stdio.h>

static double height(double x) { return sqrt(1 - x * x); }

static double area(long strips) {
    double sum = 0, width = 1.0 / strips;
    for (long i = 0; i < strips; i++) sum += height((i + 0.5) * width);
    return 4 * sum * width;
}

int main(void) { printf("%f\n", area(25000000)); }
