local function is_leap(year) return year % 4 == 0 and (year % 100 ~= 0 or year % 400 == 0) end

local function days_in(month, year)
  if month == 2 then return is_leap(year) and 29 or 28 end
  return (month == 4 or month == 6 or month == 9 or month == 11) and 30 or 31
end

local function unlucky(years)
  local weekday, found = 1, 0
  for year = 1, years do
    for month = 1, 12 do
      if (weekday + 12) % 7 == 5 then found = found + 1 end
      weekday = (weekday + days_in(month, year)) % 7
    end
  end
  return found
end

print(unlucky(2000000))
