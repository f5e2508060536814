def survivor(people, step):
    place = 0
    for size in range(2, people + 1):
        place = (place + step) % size
    return place


print(sum(survivor(1000000, step) for step in range(2, 22)))
