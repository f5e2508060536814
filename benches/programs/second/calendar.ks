# Many small tests: the months that have a Friday the 13th.
def is_leap(year: int) -> bool year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)

def days_in(month: int, year: int) -> int
  if month == 2 then (if is_leap(year) then 29 else 28)
  else if month == 4 || month == 6 || month == 9 || month == 11 then 30 else 31

def unlucky(years: int) -> int
  var weekday: int = 1, found: int = 0 in
    (for year: int = 1, year < years in for month: int = 1, 12 in
      (if (weekday + 12) % 7 == 5 then found = found + 1 else 0) :
      weekday = (weekday + days_in(month, year)) % 7) : found

putd(unlucky(2000000))
