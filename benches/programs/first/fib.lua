local function fib(x)
  if x < 3.0 then return 1.0 end
  return fib(x - 1.0) + fib(x - 2.0)
end

print(string.format("%f", fib(38.0)))
