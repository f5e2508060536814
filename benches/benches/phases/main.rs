//! A criterion group for every phase, at three sizes a factor of ten apart.

mod theory;

criterion::criterion_group!(phases, theory::benchmarks);
criterion::criterion_main!(phases);
