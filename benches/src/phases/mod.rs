//! Every phase, ready to be measured on its own, on inputs of three sizes a factor of ten apart.

pub mod language;
mod theory;

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::programs::Kind;

pub const WORKLOADS: [Workload; 8] = [
    Workload::new("keywords", 100, theory::automata),
    Workload::new("bytes", 1_000, theory::matching),
    Workload::new("c", 10_000, theory::scanning),
    Workload::new("lists", 30, theory::top_down),
    Workload::new("commands", 4, theory::bottom_up),
    Workload::new("realistic", 100, |lines, visit| {
        language::each_phase(&Kind::Realistic.source(lines), visit)
    }),
    Workload::new("generated", 100, |lines, visit| {
        language::each_phase(&Kind::Generated.source(lines), visit)
    }),
    Workload::new("onefunction", 100, |lines, visit| {
        language::each_phase(&Kind::OneFunction.source(lines), visit)
    }),
];

/// A kind of input, and the phases that it goes through.
pub struct Workload {
    pub name: &'static str,
    pub sizes: [usize; 3],
    /// Makes an input of a size, and offers each phase with what it really gets.
    pub each_phase: fn(usize, Visit),
}

pub type Visit<'a> = &'a mut dyn FnMut(Phase);

pub struct Phase<'a> {
    pub name: &'a str,
    pub amount: Amount,
    /// Runs it once, and says how long it took. Copying its input and dropping its output do not count.
    pub timed: &'a dyn Fn() -> Duration,
}

/// What a phase's time should be in proportion to.
#[derive(Clone, Copy)]
pub enum Amount {
    Bytes(usize),
    Elements(usize),
}

impl Workload {
    const fn new(name: &'static str, least: usize, each_phase: fn(usize, Visit)) -> Workload {
        Workload { name, sizes: [least, 10 * least, 100 * least], each_phase }
    }
}

struct Walk<'a> {
    visit: Visit<'a>,
    amount: Amount,
}

impl Walk<'_> {
    /// A phase whose output the next needs.
    fn step<T>(&mut self, name: &str, phase: impl Fn() -> T) -> T {
        self.offer(name, &phase);
        phase()
    }

    fn offer<T>(&mut self, name: &str, phase: impl Fn() -> T) {
        self.offer_timed(name, &|| time(&phase));
    }

    fn offer_timed(&mut self, name: &str, timed: &dyn Fn() -> Duration) {
        (self.visit)(Phase { name, amount: self.amount, timed });
    }
}

pub fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let (mut work, mut output) = (Some(work), None);
    measured(&mut || output = black_box(work.take().map(|work| work())))
}

/// The name of the function whose instructions callgrind counts.
pub const MEASURED: &str = concat!(module_path!(), "::measured");

#[inline(never)]
fn measured(work: &mut dyn FnMut()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}
