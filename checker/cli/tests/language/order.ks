def digits(a b c) 100 * a + 10 * b + c

pub def operands_go_left_to_right()
  putd(1) - # expect: 1
  putd(2)   # expect: 2

pub def a_variable_is_read_before_a_later_assignment() assert_eq(var x = 1 in x + (x = 5), 6)

pub def arguments_go_left_to_right() assert_eq(var x = 1 in digits(x, x = 2, x + 1), 123)

pub def temporaries_capture_no_name() assert_eq(var foo3 = 4, t0 = 5, t1 = 6 in foo3 + (1 + 2) + t0 * t1, 37)

pub def inner_variables_capture_no_name() assert_eq(var a = 1 in (var b = (var a = 2 in a) in b) + a, 3)

pub def initialisers_run_before_their_names_are_bound() assert_eq(var a = 1 in var a = a + 1, b = a, c in digits(a, b, c), 220)

pub def assignment_groups_to_the_right() assert_eq(var a, b in (a = b = 4) + a + b, 12)

pub def logic_short_circuits() var n in false && (n = 1) : true || (n = 2) : assert_eq(n, 0)
