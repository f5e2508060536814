#include <stdio.h>

static long tak(long x, long y, long z) {
    return y < x ? tak(tak(x - 1, y, z), tak(y - 1, z, x), tak(z - 1, x, y)) : z;
}

int main(void) { printf("%ld\n", tak(30, 20, 10)); }
