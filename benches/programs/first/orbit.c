#include <math.h>
#include <stdio.h>

static double simulate(long steps, double dt) {
    double x1 = 0, y1 = 0, u1 = 0, v1 = -0.1, x2 = 1, y2 = 0, u2 = 0, v2 = 1;
    for (long step = 1; step <= steps; step++) {
        double dx = x2 - x1, dy = y2 - y1, squared = dx * dx + dy * dy;
        double pull = dt / (squared * sqrt(squared));
        u1 += 0.1 * dx * pull, v1 += 0.1 * dy * pull;
        u2 -= dx * pull, v2 -= dy * pull;
        x1 += u1 * dt, y1 += v1 * dt;
        x2 += u2 * dt, y2 += v2 * dt;
    }
    return x1 + y1 + x2 + y2;
}

int main(void) { printf("%f\n", simulate(4000000, 0.001)); }
