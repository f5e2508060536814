#include <math.h>
#include <stdio.h>

static double curve(double x) { return x * (1 - x) * (x - 0.3) * 9; }

static double length(double x0, double y0, double x1, double y1, long depth) {
    if (depth == 0) return sqrt((x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0));
    double x = (x0 + x1) / 2, y = curve(x);
    return length(x0, y0, x, y, depth - 1) + length(x, y, x1, y1, depth - 1);
}

int main(void) { printf("%f\n", length(0, 0, 1, 0, 24)); }
