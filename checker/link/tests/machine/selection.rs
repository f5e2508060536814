//! The fast route's shortcuts, each at its edges, and the shape of the code that they give.

use fastrand::Rng;
use phasebook_core::machine::{Inst, Op};
use phasebook_pipeline::machine::compile;
use phasebook_pipeline::middle::optimise;

use crate::{check, to_anf};

/// The engine's code for the first function.
fn code(source: &str) -> Vec<Inst> {
    let program = compile(&optimise(&to_anf(source)));
    program.functions.into_values().next().unwrap().code
}

/// The first loop, from its padding to the jump back.
fn inner_loop(source: &str) -> Vec<Inst> {
    let code = code(source);
    let start = code.iter().position(|&inst| inst == Inst::Align).unwrap();
    let closes = |inst: &Inst| inst.target().map(Inst::Label) == Some(code[start + 1]);
    let end = code.iter().rposition(closes).unwrap();
    code[start..=end].iter().copied().filter(Inst::is_executed).collect()
}

#[test]
fn division_by_constants_is_exact() {
    let mut rng = Rng::with_seed(1);
    let near_powers = (1..63).flat_map(|bits| [-1, 0, 1].map(|off| (1_i64 << bits) + off));
    let random = Vec::from_iter((0..60).map(|_| rng.i64(1..) >> rng.u8(..60)));
    let divisors = (1..30).chain(near_powers).chain(random).chain([i64::MAX, i64::MIN]);
    for (size, sign) in divisors.filter(|&size| size != 0).zip([1, 1, -1, 1].into_iter().cycle()) {
        let d = size.wrapping_mul(sign);
        let last_multiple = i64::MAX - i64::MAX % d;
        let edges = [0, d, last_multiple, -last_multiple, i64::MAX, rng.i64(..)];
        let dividends = edges.into_iter().flat_map(|n| [n.wrapping_sub(1), n, n.wrapping_add(1)]);
        let calls = String::from_iter(dividends.map(|n| format!("all({n});")));
        check(&format!(
            "def quotient(n: int) -> int n / {d}
             def remainder(n: int) -> int n % {d}
             def both(n: int) putd(n % {d}) + putd(n / {d})
             def reversed(n: int) putd(n / {d}) + putd(n % {d})
             def positive(n: int) (while n > 0 in putd(n % {d}) : n = n / 65537)
             def all(n: int) putd(quotient(n)) + putd(remainder(n)) + putd(n % {d} == 0) + both(n) + reversed(n) + positive(n)
             {calls}"
        ));
    }
}

/// A remainder gives the dividend a known width, which the greatest dividends here just fill.
#[test]
fn division_of_narrow_numbers_is_exact() {
    let mut rng = Rng::with_seed(2);
    for width in 2..63 {
        let modulus = (1_i64 << width) - 1;
        let (a, b) = (rng.i64(3..1 << 20), rng.i64(3..=modulus));
        let mut body = String::from("0");
        let mut dividends = vec![modulus - 1];
        for d in [3, 7, 10, 2147483647, a, b] {
            body += &format!(" : putd(m / {d}) : putd((m + m) % {d}) : putd(m * 5 % {d})");
            dividends.extend([1, 2].map(|less| modulus - (modulus % d + less) % modulus));
        }
        let calls = String::from_iter(dividends.iter().map(|n| format!("f({n});")));
        check(&format!(
            "def f(n: int) while n > 0 in (var m = n % {modulus} in {body}) : n = -n; {calls}"
        ));
    }
}

#[test]
fn what_may_wrap_is_not_taken_for_positive() {
    check(
        "def f(n: int) for i: int = 9223372036854775806, i != n in putd(i % 10) + putd(i / 4); f(-9223372036854775807)",
    );
    check(
        "def f(n: int) for i: int = 9223372036854775806, (i <= n && i > 0) in putd(i % 10); f(9223372036854775807)",
    );
    for step in ["x * 3", "x + x", "x * x + 1", "x % 4611686018427387905 * 2"] {
        check(&format!(
            "var x: int = 3 in for i = 1, 70 in putd(x % 7) : putd(x / 10) : x = {step}"
        ));
    }
    check("def f(n: int, k: int) while n > k in putd(n % 4) : putd(n / 3) : n = n - 1; f(2, -5)");
    check("def f(n: int) for i: int = -3, i < n in putd(i % 2) + putd(i / 2); f(3)");
    check(
        "def f(a: int, b: int) putd(a % b) + putd(a / b); f(7, -1); f(-9223372036854775808, -1); f(-7, 2); f(1, 0)",
    );
}

#[test]
fn float_shortcuts_round_alike() {
    let divisors = ["2", "-0.25", "3", "8.98846567431158e307", "5e-324", "0", "(1 / 0)"];
    let body = divisors.map(|d| format!("putd(x / {d})")).join(" + ");
    let calls = "f(1); f(-0); f(0 / 0); f(1e-320); f(1.7e308); f(-2.5); f(4503599627370497)";
    check(&format!(
        "def f(x) {body} + putd(x * 2) + putd(1 / floor(x)) + putd(1 / ceil(x)) + putd(1 / fabs(x)) + putd(sqrt(x)); {calls}"
    ));
}

/// Values that live through hundreds of blocks, inside a loop and out, get approximate ranges.
#[test]
fn long_functions_are_allocated_correctly() {
    let variables = String::from_iter((0..40).map(|n| format!("v{n} = x + {n}, n{n} = k * {n}, ")));
    let steps = String::from_iter((0..400).map(|at| {
        let (a, b) = (at * 7 % 40, at / 10);
        format!("(if n{a} % 3 == 0 then v{b} = sin(v{a}) + i else (n{b} = n{b} + n{a} + 1 : putd(v{a}))) :\n")
    }));
    check(&format!(
        "def f(x, k: int) var {variables} i = 0 in (while i < 3 in {steps} i = i + 1) : {steps} v0; f(1, 2); f(3, 4)"
    ));
}

#[test]
fn a_counted_loop_has_nothing_to_spare() {
    let sum = inner_loop(
        "def f(n: int) -> int var s: int = 0 in (for i: int = 0, i < n in s = s + i * 8) : s",
    );
    assert_eq!(sum.len(), 4, "{sum:#?}");
}

#[test]
fn digits_take_one_multiplication_and_no_division() {
    let digits = inner_loop(
        "def f(n: int) -> int var s: int = 0 in (while n > 0 in s = s + n % 10 : n = n / 10) : s",
    );
    assert_eq!(
        digits.iter().filter(|inst| matches!(inst, Inst::WideMul(_) | Inst::Idiv(_))).count(),
        1
    );
    assert!(!digits.iter().any(|inst| matches!(inst, Inst::Idiv(_) | Inst::Binary(Op::Shr, ..))));
}

#[test]
fn a_small_dividend_needs_no_correction() {
    let weekdays = inner_loop(
        "def f(n: int) -> int var d: int = 0 in (for i: int = 0, i < n in d = (d + 30) % 7) : d",
    );
    let is_slow = |inst: &Inst| matches!(inst, Inst::Binary(Op::Shr | Op::Sar | Op::Imul, ..));
    assert!(!weekdays.iter().any(is_slow), "{weekdays:#?}");
}

#[test]
fn counting_adds_the_condition() {
    let source = "def f(n: int, x) -> int var a: int = 0, b: int = 0, c: int = 0 in
        (for i: int = 0, i < n in
          (if i * i < n then (a = a + 1 : 0) else (b = b + 1 : 0)) : (if x == float(i) then c = c + 1 else c)) :
        a * 10000 + b * 100 + c;
        f(20, 3); f(5, 0 / 0)";
    assert!(!code(source).iter().any(|inst| matches!(inst, Inst::Cmov(..))));
    check(source);
}

#[test]
fn a_small_choice_does_not_branch() {
    let choice = code("def f(a: int, b: int) -> int 1 + (if a < b then b - a else a / 2) * b");
    assert!(choice.iter().all(|inst| inst.target().is_none()), "{choice:#?}");
}

#[test]
fn a_base_case_needs_no_frame() {
    let code = code("def f(x) if x < 1 then x else putd(x) + sin(x)");
    let before_return = code.iter().take_while(|&&inst| inst != Inst::Ret);
    assert!(before_return.count() <= 4, "{code:#?}");
}

#[test]
fn a_tail_call_is_a_jump() {
    let source = "def even(n: int, x) if n == 0 then x else odd(n - 1, sin(x) + x)
                  def odd(n: int, x) if n == 0 then -x else even(n - 1, x / 2)
                  even(101, 1); odd(100, 2)";
    assert!(code(source).iter().any(|inst| matches!(inst, Inst::TailCall(_))));
    check(source);
}
