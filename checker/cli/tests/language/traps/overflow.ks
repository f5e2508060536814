def forever(x) sin(forever(x + 1))

pub def endless_recursion() forever(0) # expect run-time error: stack overflow
