//! Machine code against the tree interpreter: by each route, on the emulator and on the real CPU,
//! in memory and as an executable.

#![cfg(all(target_arch = "x86_64", target_os = "linux"))]
#![allow(unsafe_code)]

mod executables;
mod instructions;
mod selection;

use fastrand::Rng;
use phasebook_core::anf;
use phasebook_core::machine::{Program, Stage};
use phasebook_core::recorder::{Behaviour, record};
use phasebook_core::support::on_large_stack;
use phasebook_judge::exam;
use phasebook_judge::marking::Paper;
use phasebook_judge::programs::{Sample, Shape, generate};
use phasebook_native::{Image, Interrupt, call, symbol_address};
use phasebook_pipeline::front::Front;
use phasebook_pipeline::machine::{Machine, allocate, assemble, compile, select};
use phasebook_pipeline::middle::{Middle, optimise};

fn samples(count: u64) -> impl Iterator<Item = (String, Sample)> {
    let wide = Shape { max_params: 22, ..Shape::SMALL };
    let shapes = [Shape::ARITHMETIC, Shape::SMALL, wide, Shape::SMALL, Shape::LARGE];
    (0..count).zip(shapes.into_iter().cycle()).filter_map(|(seed, shape)| {
        let source = generate(&mut Rng::with_seed(seed), &shape);
        Sample::new(&source).ok().map(|sample| (source, sample))
    })
}

fn to_anf(source: &str) -> anf::Program {
    let front = Front::reference();
    front.anf.normalize(&front.compile(source).unwrap())
}

/// Without optimisation, constants reach the selector where the optimiser would have folded them.
fn routes(sample: &Sample) -> [(&'static str, Program); 8] {
    let (machine, optimised) = (Machine::reference(), optimise(&sample.anf));
    let unoptimised = Middle::reference().optimise(&sample.anf, &[]).unwrap();
    let plain = machine.compile_plainly(&sample.anf).unwrap();
    [
        ("selected", select(&optimised)),
        ("selected and scheduled", machine.schedule.schedule(&select(&unoptimised))),
        ("allocated", allocate(&select(&optimised))),
        ("plain and improved", machine.peephole.improve(&plain)),
        ("plain", plain),
        ("fast", compile(&optimised)),
        ("fast, unoptimised", compile(&unoptimised)),
        ("textbook", machine.compile(&optimised).unwrap()),
    ]
}

fn on_cpu(code: &Program, variants: &[String]) -> Behaviour {
    let assembled = assemble(code);
    let image = Image::load(&assembled.image(|symbol| symbol_address(symbol).unwrap())).unwrap();
    let entry = image.address(assembled.span(code.main()).start);
    // SAFETY: our compiler made the code from a well-typed program.
    record(variants, 1, |runtime| unsafe { call(entry, runtime, &Interrupt::default()) }).0
}

fn check_routes(source: &str, sample: &Sample) {
    let variants = &sample.typed.variants;
    for (route, code) in routes(sample) {
        let context = || format!("{route}:\n{source}\n{code}");
        assert_eq!(code.verify(), Ok(()), "{}", context());
        let emulated = code.run(variants, 1 << 28).map(|run| run.behaviour);
        assert_eq!(emulated.as_ref(), Ok(&sample.behaviour), "emulated, {}", context());
        if code.stage == Stage::Final {
            assert_eq!(on_cpu(&code, variants), sample.behaviour, "on the CPU, {}", context());
        }
    }
}

fn check(source: &str) {
    check_routes(source, &Sample::new(source).unwrap_or_else(|why| panic!("{why}:\n{source}")));
}

/// `PHASEBOOK_PROGRAMS` asks for a longer run.
#[test]
fn every_route_agrees_with_the_interpreter() {
    let count = std::env::var("PHASEBOOK_PROGRAMS").map_or(600, |count| count.parse().unwrap());
    samples(count).for_each(|(source, sample)| check_routes(&source, &sample));
}

/// These have more values and arguments than there are registers.
#[test]
fn every_route_agrees_on_the_exams_cases() {
    let test = || {
        for id in ["x86", "regalloc", "schedule", "peephole"] {
            let paper = Paper::new(exam(id).unwrap(), 1, &[]).unwrap();
            paper.problems().for_each(|(source, _)| check(source));
        }
    };
    // The interpreter recurses deeply in some.
    on_large_stack(test);
}

#[test]
fn assembly_reads_back() {
    for (_, sample) in samples(60) {
        for (_, code) in routes(&sample) {
            assert_eq!(code.to_string().parse(), Ok(code));
        }
    }
}
