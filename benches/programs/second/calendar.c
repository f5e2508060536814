#include <stdio.h>

static int is_leap(long year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }

static long days_in(long month, long year) {
    if (month == 2) return is_leap(year) ? 29 : 28;
    return month == 4 || month == 6 || month == 9 || month == 11 ? 30 : 31;
}

static long unlucky(long years) {
    long weekday = 1, found = 0;
    for (long year = 1; year <= years; year++)
        for (long month = 1; month <= 12; month++) {
            if ((weekday + 12) % 7 == 5) found++;
            weekday = (weekday + days_in(month, year)) % 7;
        }
    return found;
}

int main(void) { printf("%ld\n", unlucky(2000000)); }
