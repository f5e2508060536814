extern sin(x y)                       # expect error: signature-mismatch
extern f(n: int)                      # expect error: signature-mismatch
def f(n) for i = 1, n in 0            # expect error: constant-loop-end
def g(n) n = 1 : for i = 1, n < 2 in 0 # expect error: constant-loop-end
def h() -> int 9223372036854775808    # expect error: out-of-range
