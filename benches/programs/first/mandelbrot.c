#include <stdio.h>

static long escape(double cr, double ci) {
    double r = 0, i = 0;
    long n = 0;
    while (n < 250 && r * r + i * i <= 4) {
        double next = r * r - i * i + cr;
        i = 2 * r * i + ci;
        r = next;
        n++;
    }
    return n;
}

static long grid(long size) {
    long total = 0;
    for (long y = 0; y < size; y++)
        for (long x = 0; x < size; x++)
            total += escape(3 * (double)x / size - 2, 2 * (double)y / size - 1);
    return total;
}

int main(void) { printf("%ld\n", grid(600)); }
