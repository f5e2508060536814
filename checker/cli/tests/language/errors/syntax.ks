def f(x) (x + 1;       # expect error: expected `)`
def g(while) 1;        # expect error: syntax
1 . 2;                 # expect error: syntax
x + 1 = 2;             # expect error: bad-assignment
def binary< (a b) 0    # expect error: cannot be redefined
def binary| 101 (a b) 0 # expect error: from 1 to 100
def binary= 9 (a b) 0
def h(x) x = 1         # expect error: ambiguous-assignment
