def moves(discs, start, to, spare):
    if discs == 0:
        return 0
    return moves(discs - 1, start, spare, to) + (to == 1) + moves(discs - 1, spare, to, start)


print(moves(25, 0, 2, 1))
