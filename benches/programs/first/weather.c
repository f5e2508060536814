#include <stdio.h>

enum sky { SUN, CLOUD, RAIN };

static enum sky tomorrow(enum sky sky, long roll) {
    if (sky == SUN) return roll < 70 ? SUN : CLOUD;
    if (sky == CLOUD) return roll < 30 ? SUN : roll < 60 ? CLOUD : RAIN;
    return roll < 50 ? RAIN : CLOUD;
}

static long rainy_days(long days) {
    enum sky sky = SUN;
    long seed = 1, wet = 0;
    for (long day = 1; day <= days; day++) {
        seed = seed * 48271 % 2147483647;
        sky = tomorrow(sky, seed % 100);
        if (sky == RAIN) wet++;
    }
    return wet;
}

int main(void) { printf("%ld\n", rainy_days(10000000)); }
