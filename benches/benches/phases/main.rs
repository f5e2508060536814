//! A criterion group for every phase, as `PHASE/INPUT/SIZE`, and for every engine.

mod engines;

use criterion::{BenchmarkId, Criterion, Throughput};
use phasebook_benches::phases::{Amount, Phase, WORKLOADS};

fn main() {
    stacker::grow(phasebook_core::runtime::STACK_BYTES, || {
        let mut criterion = Criterion::default().configure_from_args();
        for workload in WORKLOADS {
            for size in workload.sizes {
                (workload.each_phase)(size, &mut |phase| {
                    benchmark(&mut criterion, BenchmarkId::new(workload.name, size), phase)
                });
            }
        }
        engines::benchmarks(&mut criterion);
        criterion.final_summary();
    });
}

fn benchmark(criterion: &mut Criterion, id: BenchmarkId, Phase { name, amount, timed }: Phase) {
    let mut group = criterion.benchmark_group(name);
    group.throughput(match amount {
        Amount::Bytes(count) => Throughput::Bytes(count as u64),
        Amount::Elements(count) => Throughput::Elements(count as u64),
    });
    group.bench_function(id, |bencher| {
        bencher.iter_custom(|count| (0..count).map(|_| timed()).sum());
    });
}
