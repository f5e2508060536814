//! Programs of the course language as cases: generating, shrinking and comparing them.
