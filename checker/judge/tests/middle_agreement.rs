//! Generated programs after each pass and on both routes to bytecode, against the tree interpreter.

use fastrand::Rng;
use phasebook_core::middle::{bytecode, ssa};
use phasebook_judge::programs::{Sample, Shape, generate};
use phasebook_pipeline::middle::{Executable, Middle, Pass, evaluate, optimise};

/// `PHASEBOOK_PROGRAMS` sets how many programs each test tries, for a longer run.
fn samples(usual_count: u64) -> impl Iterator<Item = (String, Sample)> {
    let count = std::env::var("PHASEBOOK_PROGRAMS").map_or(usual_count, |n| n.parse().unwrap());
    let integers = Shape { floats: false, depth: 4, ..Shape::SMALL };
    let shapes = [Shape::SMALL, integers, Shape::SMALL, Shape::LARGE];
    (0..count).zip(shapes.into_iter().cycle()).filter_map(|(seed, shape)| {
        let source = generate(&mut Rng::with_seed(seed), &shape);
        Sample::new(&source).ok().map(|sample| (source, sample))
    })
}

fn check_after_each(passes: &[Pass], source: &str, sample: &Sample) -> ssa::Program {
    let middle = Middle::reference();
    let mut program = middle.optimise(&sample.anf, &[]).unwrap();
    for (index, &pass) in passes.iter().enumerate() {
        let done = &passes[..=index];
        let result = middle.run_pass(pass, program);
        program = result.unwrap_or_else(|why| panic!("{source}{done:?}: {why}"));
        let run = sample
            .check(1 << 30, |runtime| evaluate(&program, program.main(), runtime).0.map(drop));
        assert!(run.is_ok(), "{source}{done:?}\n{program}{run:?}");
    }
    program
}

fn fast_bytecode(sample: &Sample) -> bytecode::Program {
    phasebook_vm::compile(&optimise(&sample.anf))
}

fn check_bytecode(program: &bytecode::Program, source: &str, sample: &Sample) {
    let executable = Executable::load(program).unwrap_or_else(|why| panic!("{source}{why}"));
    assert_eq!(program.verify_initialised(), Ok(()), "{source}{program}");
    let run = sample.check(1 << 30, |runtime| executable.run(program.main(), runtime).map(drop));
    assert!(run.is_ok(), "{source}{program}{run:?}");
}

#[test]
fn both_routes_to_bytecode_keep_behaviour() {
    for (source, sample) in samples(1_500) {
        let plain = Middle::reference().bytecode.compile_to_bytecode(&sample.anf);
        check_bytecode(&plain, &source, &sample);
        check_bytecode(&fast_bytecode(&sample), &source, &sample);
    }
}

#[test]
fn behaviour_is_kept_after_each_pass_of_the_default_order() {
    for (source, sample) in samples(1_000) {
        check_after_each(Pass::DEFAULT_ORDER, &source, &sample);
    }
}

#[test]
fn any_pass_may_follow_any_other_and_be_compiled_to_bytecode() {
    let mut rng = Rng::with_seed(1);
    let all: Vec<Pass> = Pass::all().collect();
    for (source, sample) in samples(1_000) {
        let passes: Vec<Pass> = (0..rng.usize(..24)).map(|_| all[rng.usize(..all.len())]).collect();
        let program = check_after_each(&passes, &source, &sample);
        check_bytecode(&phasebook_vm::compile(&program), &source, &sample);
    }
}

#[test]
fn dumps_read_back() {
    for (_, sample) in samples(100) {
        for passes in [&[], &Pass::DEFAULT_ORDER[..4], Pass::DEFAULT_ORDER] {
            let dump = Middle::reference().optimise(&sample.anf, passes).unwrap().to_string();
            let read: ssa::Program = dump.parse().unwrap();
            assert_eq!((read.verify(), read.to_string()), (Ok(()), dump));
        }
        let plain = Middle::reference().bytecode.compile_to_bytecode(&sample.anf);
        for program in [plain, fast_bytecode(&sample)] {
            assert_eq!(program.to_string().parse(), Ok(program));
        }
    }
}

/// Shapes that the generator seldom writes, each aimed at one pass or one stage of the compiler.
#[test]
fn chosen_programs_keep_their_behaviour() {
    let recursions = [
        "n * f(n - 1)",
        "f(n - 1) - n + 3",
        "n - f(n - 1)",
        "2 * f(n - 1) + 1",
        "f(n - 1) + f(n - 2)",
        "var r = f(n - 1) in r * r",
        "var r = f(n - 1) in r + r * n",
        "var r = f(n - 1) in putd(n) : r + n",
        "var r = f(n - 1) in r + 12 / (n - 5)",
        "f(n - 1) : n",
        "if n % 2 == 0 then n + f(n - 1) else if n % 3 == 0 then f(n - 2) else n * f(n - 1)",
    ]
    .map(|step| {
        let function = format!("def f(n: int) -> int if n < 1 then 2 else {step};");
        function + "for i: int = 0, 7 in putd(f(i))"
    });
    let identities = [
        "x * 1",
        "x * 2",
        "x - 0",
        "x - -0",
        "x + 0",
        "x * 0",
        "x / 4",
        "x / 3",
        "x / 5e-324",
        "-(-x)",
        "!(x < 1)",
        "!(x == 1)",
        "!!x",
        "1 < x",
        "1 >= x",
        "x == x",
        "int(float(int(x)))",
    ]
    .map(|formula| {
        let function = format!("def f(x) putd({formula});");
        function + "f(0) : f(-0) : f(0 / 0) : f(1 / 0) : f(1) : f(5e-324) : f(-1e308) : f(0.1)"
    });
    // More blocks than the allocator follows exactly, with variables that live across them all.
    let ifs = (0..150).map(|n| format!("(if a < {n} then a = a + b else b = b + 1) : "));
    let long = format!(
        "def f(a b c) (for i = 1, 3 in var t = a in {} a = c : c = t) : a - b * c; putd(f(1, 2, 3))",
        ifs.collect::<String>()
    );
    for source in recursions.into_iter().chain(identities).chain([long]) {
        let sample = Sample::new(&source).unwrap();
        let program = check_after_each(Pass::DEFAULT_ORDER, &source, &sample);
        check_bytecode(&phasebook_vm::compile(&program), &source, &sample);
    }
}

#[test]
fn code_grows_linearly() {
    let shapes: [fn(usize) -> String; 4] = [
        |n| format!("(if x < {n} then y = y + 1 else 0) : "),
        |n| format!("x < {n} && y > {n} || "),
        |n| format!("(while y < {n} && x < y in y = y + f(y, 1)) : "),
        |n| format!("if x < {n} then f(y, x) else "),
    ];
    for shape in shapes {
        let size = |count| {
            let source = format!("def f(x y) {} y; 0", (0..count).map(shape).collect::<String>());
            fast_bytecode(&Sample::new(&source).unwrap()).size()
        };
        assert!(size(300) <= 11 * size(30), "{}", shape(0));
    }
}
