def is_leap(year):
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)


def days_in(month, year):
    if month == 2:
        return 29 if is_leap(year) else 28
    return 30 if month == 4 or month == 6 or month == 9 or month == 11 else 31


def unlucky(years):
    weekday, found = 1, 0
    for year in range(1, years + 1):
        for month in range(1, 13):
            if (weekday + 12) % 7 == 5:
                found += 1
            weekday = (weekday + days_in(month, year)) % 7
    return found


print(unlucky(2000000))
