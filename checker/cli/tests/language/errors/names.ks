def f(count) cuont      # expect error: unknown-variable
def f() 1               # expect error: duplicate
def g(x x) 1            # expect error: duplicate
extern missing(x)
def h() missing(1)      # expect error: undefined-extern
def k(x: double) nope() # expect error: unknown-type
enum E { A }
E.B                     # expect error: unknown-variant
def nope() 1
