#include <math.h>
#include <stdio.h>

static double cube_root(double a) {
    double x = a / 3 + 1;
    while (fabs(x * x * x - a) > 1e-9 * a) x = (2 * x + a / (x * x)) / 3;
    return x;
}

int main(void) {
    double sum = 0;
    for (double a = 1; a <= 700000; a++) sum += cube_root(a);
    printf("%f\n", sum);
}
