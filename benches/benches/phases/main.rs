//! A criterion group for every phase, at three sizes a factor of ten apart, and for every engine.

mod engines;
mod language;
mod theory;

use criterion::Criterion;

fn main() {
    stacker::grow(phasebook_core::runtime::STACK_BYTES, || {
        let mut criterion = Criterion::default().configure_from_args();
        theory::benchmarks(&mut criterion);
        language::benchmarks(&mut criterion);
        engines::benchmarks(&mut criterion);
        criterion.final_summary();
    });
}
