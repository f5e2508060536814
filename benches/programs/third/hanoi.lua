local function moves(discs, from, to, spare)
  if discs == 0 then return 0 end
  return moves(discs - 1, from, spare, to) + (to == 1 and 1 or 0) + moves(discs - 1, spare, to, from)
end

print(moves(25, 0, 2, 1))
