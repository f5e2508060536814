#include <stdio.h>

static double force(double x, double v) { return -x - 0.1 * v * (x * x - 1); }

static double swing(long steps, double h) {
    double x = 1, v = 0;
    for (long step = 1; step <= steps; step++) {
        double a1 = force(x, v), v2 = v + h / 2 * a1, a2 = force(x + h / 2 * v, v2);
        double v3 = v + h / 2 * a2, a3 = force(x + h / 2 * v2, v3);
        double v4 = v + h * a3, a4 = force(x + h * v3, v4);
        x = x + h / 6 * (v + 2 * v2 + 2 * v3 + v4);
        v = v + h / 6 * (a1 + 2 * a2 + 2 * a3 + a4);
    }
    return x;
}

int main(void) { printf("%f\n", swing(4000000, 0.0001)); }
