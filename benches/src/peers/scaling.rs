//! How each phase's time grows with its input. Linear growth is 10x from one size to the next.
//!
//! A small input stays in the caches and a large one cannot, which would pass for growth. So the
//! caches are emptied before every run.

use std::hint::black_box;

use phasebook_draw::table::Table;

use crate::phases::{Phase, language::each_phase};
use crate::programs::Kind;

/// More than any processor's share of its last cache.
const SWEEP_BYTES: usize = 128 << 20;

pub fn run() -> String {
    let mut table = Table::new([
        "phase",
        "100,000 lines",
        "growth from 1,000",
        "one function of 10,000",
        "growth from 100",
    ])
    .align_right(1..5);
    let many = [1_000, 10_000, 100_000].map(|lines| measure(&Kind::Realistic.source(lines)));
    let one = [100, 1_000, 10_000].map(|lines| measure(&Kind::OneFunction.source(lines)));
    for (index, (phase, _)) in many[0].iter().enumerate() {
        let cells = [&many, &one].map(|sizes| {
            let [small, medium, large] = [0, 1, 2].map(|size| sizes[size][index].1);
            [
                format!("{:.1} ms", large * 1e3),
                format!("{:.0}x, {:.0}x", medium / small, large / medium),
            ]
        });
        table.row([vec![phase.clone()], cells.concat()].concat());
    }
    format!("### Growth of each phase\n\n{}", table.markdown())
}

/// Each phase's shortest time of three, in seconds.
fn measure(source: &str) -> Vec<(String, f64)> {
    let (mut times, mut sweep) = (Vec::new(), vec![0_u8; SWEEP_BYTES]);
    each_phase(source, &mut |Phase { name, timed, .. }| {
        let mut cold = || {
            black_box(&mut sweep).iter_mut().for_each(|byte| *byte = byte.wrapping_add(1));
            timed()
        };
        times.push((name.to_owned(), cold().min(cold()).min(cold()).as_secs_f64()))
    });
    times
}
