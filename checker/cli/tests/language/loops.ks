pub def body_then_step_then_end()
  var trace in (for i = 0, (trace = 10 * trace + 3) : i < 1, (trace = 10 * trace + 2) : 1 in trace = 10 * trace + 1) :
  assert_eq(trace, 123123)

pub def the_end_sees_the_value_before_the_increment() var last in (for i = 0, i < 3 in last = i) : assert_eq(last, 3)

pub def a_literal_end_is_an_inclusive_bound() var sum: int in (for i: int = 1, 10, 3 in sum = sum + i) : assert_eq(sum, 22)

pub def there_is_always_one_pass()
  var passes in (for i = 5, 0 in passes = passes + 1) : (for i = 5, 1 in passes = passes + 1) : assert_eq(passes, 2)

pub def the_body_may_assign_the_counter() var passes in (for i = 0, 9 in i = i + 4 : passes = passes + 1) : assert_eq(passes, 2)

pub def an_end_may_be_a_variable_that_the_loop_assigns() var n = 3 in (for i = 0, n in n = n - 1) : assert_eq(n, 0)

pub def while_tests_first() assert_eq(while false in assert(false), 0)

pub def a_variable_in_a_loop_starts_afresh() for i = 1, 3 in var x in assert_eq(x = x + 1, 1)
