//! Generated programs after each pass and on both routes to bytecode, against the tree interpreter.

use fastrand::Rng;
use phasebook_core::middle::{bytecode, ssa};
use phasebook_judge::programs::{Sample, Shape, generate};
use phasebook_pipeline::middle::{Executable, Middle, Pass, evaluate, fast_bytecode};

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
        check_bytecode(&fast_bytecode(&sample.anf), &source, &sample);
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
        for program in [plain, fast_bytecode(&sample.anf)] {
            assert_eq!(program.to_string().parse(), Ok(program));
        }
    }
}
