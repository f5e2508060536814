//! Each pass alone: text in, text out.

use phasebook_core::middle::ssa::Program;
use phasebook_opt::Pass;

/// `before` and `after` are the bodies of `@f(v0: int, v1: float) -> int`.
#[track_caller]
fn check(passes: &[Pass], before: &str, after: &str) {
    let read = |body| {
        let top = "pub fn @top.level() -> int { b0: return 0 }";
        let dump = format!("fn @f(v0: int, v1: float) -> int {{ b0: {body} }} {top}");
        dump.parse::<Program>().unwrap()
    };
    assert_eq!(read(before).verify(), Ok(()));
    let result = Pass::run_all(passes, read(before));
    assert_eq!(result.verify(), Ok(()), "{result}");
    assert_eq!(result.to_string(), read(after).to_string());
}

#[test]
fn copy_propagation_substitutes_a_variable_and_folding_a_value() {
    let before = "v2: int = copy 5  v3: int = copy v0  v4: int = iadd v2, v3  return v4";
    check(&[Pass::CopyProp], before, "v2: int = copy 5  v4: int = iadd v2, v0  return v4");
    check(&[Pass::Fold], before, "v3: int = copy v0  v4: int = iadd 5, v3  return v4");
}

#[test]
fn folding_is_optimistic_about_loops() {
    check(
        &[Pass::Fold],
        "jump b1(1)  b1(v2: int): v3: int = imul v2, v2  branch v0, b1(v3), b2  b2: return v3",
        "jump b1  b1: branch v0, b1, b2  b2: return 1",
    );
}

#[test]
fn adding_zero_and_multiplying_by_zero_simplify_on_integers_only() {
    let floats = "v2: float = fadd v1, 0.0  v3: float = fmul v2, 0.0  v4: int = ftoi v3  return v4";
    check(Pass::DEFAULT_ORDER, floats, floats);
    check(&[Pass::Simplify], "v2: int = iadd v0, 0  return v2", "return v0");
    check(&[Pass::Simplify], "v2: int = imul 0, v0  return v2", "return 0");
}

#[test]
fn a_division_is_dead_only_if_it_cannot_fail() {
    check(
        &[Pass::DeadCode],
        "v2: int = idiv 1, v0 at 1:1  v3: int = irem v0, 0 at 1:2  v4: int = idiv v0, 2 at 1:3  return 0",
        "v2: int = idiv 1, v0 at 1:1  v3: int = irem v0, 0 at 1:2  return 0",
    );
}

#[test]
fn a_division_leaves_a_loop_only_if_it_cannot_fail() {
    check(
        &[Pass::Licm],
        "jump b1  b1: branch v0, b2, b3
         b2: v2: int = idiv 1, v0 at 1:1  v3: int = idiv v0, 2 at 1:2  jump b1  b3: return 0",
        "v3: int = idiv v0, 2 at 1:2  jump b1  b1: branch v0, b2, b3
         b2: v2: int = idiv 1, v0 at 1:1  jump b1  b3: return 0",
    );
}

#[test]
fn a_counter_that_only_feeds_itself_is_dead_but_its_loop_stays() {
    check(
        &[Pass::DeadCode],
        "jump b1(0)  b1(v2: int): v3: int = iadd v2, 1  branch v0, b1(v3), b2  b2: return 0",
        "jump b1  b1: branch v0, b1, b2  b2: return 0",
    );
}

#[test]
fn cleaning_skips_empty_blocks_and_joins_the_rest() {
    check(
        &[Pass::Clean],
        "jump b1(v0)  b1(v2: int): branch v2, b2, b3  b2: jump b4(1)
         b3: v3: int = ineg v2  jump b4(v3)  b4(v4: int): return v4",
        "branch v0, b1, b2  b1: return 1  b2: v3: int = ineg v0  return v3",
    );
}

#[test]
fn a_sum_after_a_call_becomes_an_accumulator() {
    check(
        &[Pass::TailCalls, Pass::CopyProp, Pass::Renumber],
        "branch v0, b1, b2  b1: v2: int = isub v0, 1  v3: int = call @f(v2, v1)
         v4: int = iadd v0, v3  return v4  b2: return 7",
        "jump b1(v0, 0)  b1(v2: int, v3: int): branch v2, b2, b3
         b2: v4: int = isub v2, 1  v5: int = iadd v2, v3  jump b1(v4, v5)
         b3: v6: int = iadd v3, 7  return v6",
    );
}

#[test]
fn an_edge_that_decides_a_test_skips_it() {
    check(
        &[Pass::Thread, Pass::Fold, Pass::Clean, Pass::Renumber],
        "branch v0, b1, b2(0)  b1: v2: int = ftob v1  jump b2(v2)
         b2(v3: int): branch v3, b3, b4  b3: return 1  b4: return 2",
        "branch v0, b1, b4  b1: v2: int = ftob v1  branch v2, b2, b3  b2: return 1
         b3: return 2  b4: return 2",
    );
}

#[test]
fn a_rotated_loop_tests_at_the_bottom() {
    check(
        &[Pass::Rotate, Pass::DeadCode, Pass::Clean, Pass::Renumber],
        "jump b1(v0)  b1(v2: int): branch v2, b2, b3
         b2: v3: int = isub v2, 1  jump b1(v3)  b3: return 0",
        "branch v0, b1(v0), b2
         b1(v2: int): v3: int = isub v2, 1  branch v3, b1(v3), b2  b2: return 0",
    );
}

#[test]
fn a_repeated_call_is_reused_unless_it_prints() {
    let calls = "v2: int = call @f(v0, v1)  v3: int = call @f(v0, v1)  return v3";
    check(&[Pass::RepeatedCalls], calls, "v2: int = call @f(v0, v1)  return v2");
    let printing = format!("v4: float = put_int(v0)  {calls}");
    check(&[Pass::RepeatedCalls], &printing, &printing);
}

#[test]
fn passes_are_found_by_name() {
    for pass in Pass::all() {
        assert_eq!(pass.to_string().parse(), Ok(pass));
        assert!(Pass::DEFAULT_ORDER.contains(&pass), "{pass}");
    }
    assert_eq!(" Copy_Prop".parse(), Ok(Pass::CopyProp));
    assert!("unroll".parse::<Pass>().unwrap_err().contains("the passes are fold, copy-prop"));
}
