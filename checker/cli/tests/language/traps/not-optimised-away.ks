def sum(passes: int, divisor: int) -> int
  var total: int in (while passes > 0 in total = total + 6 / divisor : passes = passes - 1) : total

pub def a_division_is_not_hoisted_out_of_a_loop_that_does_not_run() assert_eq(sum(0, 0), 0)

pub def an_unused_division_still_fails() var zero: int in 1 % zero : 0 # expect run-time error: division by zero
