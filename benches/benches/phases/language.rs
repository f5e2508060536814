//! Each phase of the compiler, as `PHASE/KIND/LINES`, with its throughput in lines.

use criterion::{BenchmarkId, Criterion, Throughput};
use phasebook_benches::phases::each_phase;
use phasebook_benches::programs::Kind;

pub fn benchmarks(criterion: &mut Criterion) {
    for kind in Kind::ALL {
        for lines in [100, 1_000, 10_000] {
            let source = kind.source(lines);
            each_phase(&source, &mut |phase, timed| {
                let mut group = criterion.benchmark_group(phase);
                group.throughput(Throughput::Elements(source.lines().count() as u64));
                group.bench_function(
                    BenchmarkId::new(format!("{kind:?}").to_lowercase(), lines),
                    |bencher| {
                        bencher.iter_custom(|count| (0..count).map(|_| timed()).sum());
                    },
                );
            });
        }
    }
}
