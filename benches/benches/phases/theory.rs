//! Automata, scanners and grammars.

pub fn benchmarks(_criterion: &mut criterion::Criterion) {}
