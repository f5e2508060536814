#include <stdio.h>

static long triples(long limit) {
    long found = 0;
    for (long a = 1; a <= limit; a++)
        for (long b = a; b <= limit; b++)
            for (long c = b; c <= limit; c++)
                if (a * a + b * b == c * c) found++;
    return found;
}

int main(void) { printf("%ld\n", triples(1000)); }
