#include <stdio.h>

static double not(double v) { return v ? 0 : 1; }
static double or(double a, double b) { return a ? 1 : b ? 1 : 0; }
static double and(double a, double b) { return not(a) ? 0 : not(not(b)); }
static double power(double a, double b) { return b < 1 ? 1 : a * power(a, b - 1); }

static double inside(double x, double y) {
    return and(power(x, 2) + power(y, 2) < 1, not(or(power(x, 3) < y, power(y, 2) < x - 0.5)));
}

static double area(double step) {
    double hits = 0;
    for (double y = -1; y <= 1; y += step)
        for (double x = -1; x <= 1; x += step) hits += inside(x, y);
    return hits;
}

int main(void) { printf("%f\n", area(1.0 / 1024)); }
