def points(radius):
    count, span = 0, range(-radius, radius + 1)
    for x in span:
        for y in span:
            for z in span:
                if x * x + 2 * y * y + 3 * z * z < radius * radius:
                    count += 1
    return count


print(points(250))
