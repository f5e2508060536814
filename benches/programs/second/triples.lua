local function triples(limit)
  local found = 0
  for a = 1, limit do
    for b = a, limit do
      for c = b, limit do
        if a * a + b * b == c * c then found = found + 1 end
      end
    end
  end
  return found
end

print(triples(1000))
