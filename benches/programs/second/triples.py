def triples(limit):
    found = 0
    for a in range(1, limit + 1):
        for b in range(a, limit + 1):
            for c in range(b, limit + 1):
                if a * a + b * b == c * c:
                    found += 1
    return found


print(triples(1000))
