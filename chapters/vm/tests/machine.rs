//! The machine on bytecode written by hand, against the operators' own definitions.

use phasebook_core::middle::bytecode::Program;
use phasebook_core::prim::{BinaryOp, Division, Position, Routine, Scalar, UnaryOp, Value};
use phasebook_core::recorder::record;
use phasebook_core::runtime::Trap;
use phasebook_vm::{Executable, MAX_CALL_DEPTH};

/// A function whose registers have the given types. Instructions are separated by `;`.
fn function(heading: &str, first_local: usize, locals: &[Scalar], code: &str) -> String {
    let locals = (first_local..).zip(locals).map(|(n, scalar)| format!("local r{n}: {scalar}\n"));
    let code = code.split(';').enumerate().map(|(n, line)| format!("L{n}: {line}\n"));
    format!("{heading} {{\n{}}}\n", locals.chain(code).collect::<String>())
}

fn top(result: Scalar, locals: &[Scalar], code: &str) -> String {
    function(&format!("pub fn @top.level() -> {result}"), 0, locals, code)
}

fn run(dump: &str) -> Result<Value, Trap> {
    let program: Program = dump.parse().unwrap();
    let executable = Executable::load(&program).unwrap();
    let mut result = Value::Int(0);
    let (behaviour, _) = record(&[], 2_000_000, |runtime| {
        executable.run(program.main(), runtime).map(|value| result = value)
    });
    behaviour.end.map(|()| result)
}

fn values(scalar: Scalar) -> Vec<Value> {
    match scalar {
        Scalar::Int => [0, 1, -1, 7, i64::MIN, i64::MAX].map(Value::Int).into(),
        Scalar::Float => [0.0, -0.0, 0.1, -7.5, f64::INFINITY, f64::NAN].map(Value::Float).into(),
    }
}

fn pairs(scalar: Scalar) -> impl Iterator<Item = (Value, Value)> {
    values(scalar).into_iter().flat_map(move |a| values(scalar).into_iter().map(move |b| (a, b)))
}

#[test]
fn every_operator_and_function_is_as_defined() {
    for &op in UnaryOp::ALL {
        for a in values(op.operand()) {
            let code = format!("r0 = move {a}; r1 = {op} r0; return r1");
            assert_eq!(
                run(&top(op.result(), &[op.operand(), op.result()], &code)),
                Ok(op.apply(a))
            );
        }
    }
    for &op in BinaryOp::ALL {
        for (a, b) in pairs(op.operand()) {
            for right in ["r1".into(), b.to_string()] {
                let code =
                    format!("r0 = move {a}; r1 = move {b}; r2 = {op} r0, {right}; return r2");
                let dump = top(op.result(), &[op.operand(), op.operand(), op.result()], &code);
                assert_eq!(run(&dump), Ok(op.apply(a, b)), "{dump}");
            }
        }
    }
    for routine in Routine::all() {
        let Routine::Math(math) = routine else { continue };
        let args = ["r0", "r0, r1"][routine.params().len() - 1];
        let code = format!("r0 = move 2.5; r1 = move 0.75; r0 = {routine}({args}); return r0");
        let expected = Value::Float(math.apply(std::hint::black_box(2.5), 0.75));
        assert_eq!(run(&top(Scalar::Float, &[Scalar::Float; 2], &code)), Ok(expected));
    }
}

#[test]
fn every_branch_and_count_is_as_defined() {
    for &op in BinaryOp::ALL.iter().filter(|op| op.is_comparison()) {
        let (scalar, step) = (op.operand(), values(op.operand())[3]);
        let add = if scalar == Scalar::Int { BinaryOp::IntAdd } else { BinaryOp::FloatAdd };
        for ((a, b), outcome) in pairs(scalar).flat_map(|pair| [(pair, true), (pair, false)]) {
            let test = format!("{} {op}", if outcome { "jump_if" } else { "jump_unless" });
            for (jump, compared) in [
                (format!("{test} r0, r1"), a),
                (format!("{test} r0, {b}"), a),
                (format!("r0 = count r0, r2, {test} old, r1"), a),
                (format!("r1 = count r0, r2, {test} new, r1"), add.apply(a, step)),
            ] {
                let moves = format!("r0 = move {a}; r1 = move {b}; r2 = move {step}");
                let code = format!("{moves}; {jump}, L5; return 0; return 1");
                let is_taken = op.apply(compared, b) == outcome.into();
                assert_eq!(
                    run(&top(Scalar::Int, &[scalar; 3], &code)),
                    Ok(is_taken.into()),
                    "{code}"
                );
            }
        }
    }
}

#[test]
fn every_chain_rounds_twice() {
    let arithmetic = || BinaryOp::ALL.iter().copied().filter(|op| !op.is_comparison());
    for first in arithmetic() {
        let scalar = first.operand();
        let [a, b, c] = match scalar {
            Scalar::Int => [i64::MAX, 3, -11].map(Value::Int),
            Scalar::Float => [0.1, 10.0, -1.0].map(Value::Float),
        };
        for second in arithmetic().filter(|op| op.operand() == scalar) {
            for (operands, expected) in [
                (format!("({first} r0, r1), r2"), second.apply(first.apply(a, b), c)),
                (format!("r2, ({first} r0, r1)"), second.apply(c, first.apply(a, b))),
            ] {
                let moves = format!("r0 = move {a}; r1 = move {b}; r2 = move {c}");
                let code = format!("{moves}; r0 = chain {second} {operands}; return r0");
                assert_eq!(run(&top(scalar, &[scalar; 3], &code)), Ok(expected), "{code}");
            }
        }
    }
}

#[test]
fn division_by_a_constant_is_exact() {
    let mut rng = fastrand::Rng::with_seed(1);
    let edges = [-7, -1, 0, 1, 2, 3, 7, 10, 1 << 31, (1 << 32) - 1, 1 << 32, i64::MIN, i64::MAX];
    let random: Vec<i64> = (0..100).map(|_| rng.i64(0..1 << 33) >> rng.u32(..32)).collect();
    for divisor in edges.into_iter().chain(random) {
        let last_multiple = i64::MAX - i64::MAX.checked_rem(divisor).unwrap_or(0);
        let near = [last_multiple, last_multiple - 1, -last_multiple, 1 - last_multiple];
        for dividend in edges.into_iter().chain(near).chain([rng.i64(..)]) {
            for &op in Division::ALL {
                let code =
                    format!("r0 = move {dividend}; r0 = {op} r0, {divisor} at 3:4; return r0");
                let trap = Trap::DivisionByZero(Position { line: 3, column: 4 });
                let expected = op.apply(dividend, divisor).map(Value::Int).ok_or(trap);
                assert_eq!(run(&top(Scalar::Int, &[Scalar::Int], &code)), expected, "{code}");
            }
        }
    }
}

#[test]
fn calls_nest_up_to_the_stated_depth() {
    let nest = |calls: usize| {
        let code =
            "jump_if_zero r0, L4; r0 = isub r0, 1; r0 = call @down(r0); r0 = iadd r0, 1; return r0";
        let start = format!("r0 = move {}; r0 = call @down(r0); return r0", calls - 1);
        let down = function("fn @down(r0: int) -> int", 1, &[], code);
        run(&(down + &top(Scalar::Int, &[Scalar::Int], &start)))
    };
    assert_eq!(nest(MAX_CALL_DEPTH), Ok(Value::Int(MAX_CALL_DEPTH as i64 - 1)));
    assert_eq!(nest(MAX_CALL_DEPTH + 1), Err(Trap::StackOverflow));
}

#[test]
fn any_number_of_arguments_arrive_in_order() {
    for count in (1..12).chain([1_000]) {
        let list = |item: fn(usize) -> String, gap| Vec::from_iter((0..count).map(item)).join(gap);
        let heading = format!("fn @f({}) -> int", list(|n| format!("r{n}: int"), ", "));
        let horner = (1..count).map(|n| format!("r0 = imul r0, 3; r0 = iadd r0, r{n};"));
        let callee = function(&heading, count, &[], &(horner.collect::<String>() + "return r0"));
        let moves = list(|n| format!("r{n} = move {}", n + 1), ";");
        let code = format!("{moves}; r0 = call @f({}); return r0", list(|n| format!("r{n}"), ", "));
        let expected = (1..=count as i64).fold(0_i64, |sum, n| sum.wrapping_mul(3).wrapping_add(n));
        let dump = callee + &top(Scalar::Int, &vec![Scalar::Int; count], &code);
        assert_eq!(run(&dump), Ok(Value::Int(expected)));
    }
}

#[test]
fn an_endless_loop_runs_out_of_steps() {
    assert_eq!(run(&top(Scalar::Int, &[], "jump L0")), Err(Trap::OutOfSteps));
}

/// Without the loader's extra jumps, a build that makes no tail calls would overflow its stack.
#[test]
fn a_long_run_without_jumps_is_broken_up() {
    let code = format!("r0 = move 0; {} return r0", "r0 = iadd r0, 1;".repeat(6_400));
    let program: Program = top(Scalar::Int, &[Scalar::Int], &code).parse().unwrap();
    let executable = Executable::load(&program).unwrap();
    let (_, steps) = record(&[], 1_000, |runtime| {
        executable.run(program.main(), runtime).map(|value| assert_eq!(value, Value::Int(6_400)))
    });
    assert_eq!(steps, 100);
}

#[test]
fn unsound_bytecode_is_not_loaded() {
    for (code, reason) in [
        ("r0 = move 1", "runs off its end"),
        ("jump L1", "there is no instruction L1"),
        ("return r2", "there is no register r2"),
        ("r2 = move 1; return 0", "there is no register r2"),
        ("r1 = move 1; return 0", "the result is int, but r1 is float"),
        ("r0 = iadd r0, 1.0; return 0", "1.0 should be of type int"),
        ("r0 = idiv r0, 1.0 at 1:1; return 0", "1.0 should be of type int"),
        ("return r1", "r1 should be of type int"),
        ("r0 = call @top.level(r0); return 0", "the callee takes (), but is given (int)"),
        ("r1 = pow(r1); return 0", "the callee takes (float, float)"),
        ("jump_if iadd r0, 1, L0; return 0", "`iadd` is no comparison"),
        ("r0 = chain ilt (iadd r0, r0), r0; return 0", "`ilt` is no arithmetic on int"),
        ("r0 = chain fadd (iadd r0, r0), r0; return 0", "`fadd` is no arithmetic on int"),
    ] {
        let dump = top(Scalar::Int, &[Scalar::Int, Scalar::Float], code);
        let refusal = Executable::load(&dump.parse().unwrap()).err().expect(code).to_string();
        assert!(refusal.contains(reason), "{code}: {refusal}");
    }
}
