//! JIT against interpreter, with compiling apart from running; and what each optimisation is worth.

use criterion::{BenchmarkId, Criterion, Throughput};
use phasebook_benches::compiler;
use phasebook_core::recorder::{Behaviour, record};
use phasebook_engine::{Engine, Loaded};
use phasebook_pipeline::middle::{Executable, Pass};

/// Each does work in proportion to `N`.
const WORKLOADS: [(&str, &str); 3] = [
    (
        "calls",
        "def halve(n) if n < 2 then 1 else halve(floor(n / 2)) + halve(ceil(n / 2)); halve(N)",
    ),
    (
        "float-loop",
        "def area(n) var sum in (for i = 1, i < n in sum = sum + 1 / (n * n) * i + 1 / (i * i)) : sum; area(N)",
    ),
    (
        "int-loop",
        "def mix(a: int, b: int) -> int (a * 31 + b) % (1000 * 1000 + 3)
         def gcd(a: int, b: int) -> int if b == 0 then a else gcd(b, a % b)
         var hash: int in (for i: int = 1, N in hash = mix(hash, i) + gcd(i, 6)) : hash",
    ),
];

pub fn benchmarks(criterion: &mut Criterion) {
    start_up(criterion);
    for (name, template) in WORKLOADS {
        engines(criterion, name, template);
        optimisations(criterion, name, &template.replace('N', "100000"));
    }
}

fn run(loaded: &Loaded) -> Behaviour {
    record(&[], u64::MAX, |runtime| loaded.call(loaded.program.main(), runtime)).0
}

fn expected(source: &str) -> Behaviour {
    let compiler = compiler();
    compiler.load(Engine::Tree, &compiler.compile(source).unwrap(), run).unwrap()
}

/// From text to answer, for the least of programs.
fn start_up(criterion: &mut Criterion) {
    let (compiler, mut group) = (compiler(), criterion.benchmark_group("engine-start"));
    for engine in compiler.engines() {
        let answer = || compiler.load(engine, &compiler.compile("6 * 7").unwrap(), run).unwrap();
        assert_eq!(answer().output, b"=> 42\n");
        group.bench_function(engine.name(), |bencher| bencher.iter(answer));
    }
}

fn engines(criterion: &mut Criterion, name: &str, template: &str) {
    let compiler = compiler();
    let mut group = criterion.benchmark_group(format!("engine-compile/{name}"));
    let source = template.replace('N', "100000");
    for engine in compiler.engines() {
        let compile =
            || compiler.load(engine, &compiler.compile(&source).unwrap(), |_| ()).unwrap();
        group.bench_function(engine.name(), |bencher| bencher.iter(compile));
    }
    group.finish();

    let mut group = criterion.benchmark_group(format!("engine-run/{name}"));
    for work in [1_000, 10_000, 100_000] {
        let source = template.replace('N', &work.to_string());
        group.throughput(Throughput::Elements(work));
        for engine in compiler.engines() {
            let measure = |loaded: &Loaded| {
                assert_eq!(run(loaded), expected(&source), "on {engine}");
                group.bench_function(BenchmarkId::new(engine.name(), work), |bencher| {
                    bencher.iter(|| run(loaded))
                });
            };
            compiler.load(engine, &compiler.compile(&source).unwrap(), measure).unwrap();
        }
    }
}

/// The virtual machine's run time with every pass, with none, and with each one left out.
fn optimisations(criterion: &mut Criterion, name: &str, source: &str) {
    let compiler = compiler();
    let anf = compiler.anf(&compiler.compile(source).unwrap()).unwrap();
    let without = |left_out: Pass| {
        Pass::DEFAULT_ORDER.iter().copied().filter(|&pass| pass != left_out).collect()
    };
    let choices =
        [("all".to_owned(), Pass::DEFAULT_ORDER.to_vec()), ("none".to_owned(), Vec::new())];
    let mut group = criterion.benchmark_group(format!("optimisation/{name}"));
    for (label, passes) in choices
        .into_iter()
        .chain(Pass::all().map(|pass| (format!("without-{pass}"), without(pass))))
    {
        let code = Executable::load(&phasebook_vm::compile(
            &compiler.phases.middle.optimise(&anf, &passes).unwrap(),
        ))
        .unwrap();
        let run = || record(&[], u64::MAX, |runtime| code.run(anf.main(), runtime).map(drop)).0;
        assert_eq!(run(), expected(source), "{label}");
        group.bench_function(label, |bencher| bencher.iter(run));
    }
}
