//! Guesses how often each instruction runs, for each time that its function is called.

use std::ops::Range;

use phasebook_core::machine::{Block, Blocks, Callee, Inst};
use phasebook_core::support::{Id, Table};

use super::ranges::{Span, reading};

const PASSES_PER_LOOP: f32 = 8.0;
/// Deeper loops count as no hotter, so that the numbers stay finite.
const MAX_DEPTH: i32 = 12;
/// However many branches guard a block, it is taken to run this often.
const LEAST_CHANCE: f32 = 0.125;

/// Each way forward from a branch is as likely as the other, unless it reports an error.
pub fn estimate(code: &[Inst], blocks: &Blocks) -> Vec<f32> {
    let mut depth_changes = vec![0; blocks.ids().len() + 1];
    for (header, last) in loops(blocks) {
        depth_changes[header.index()] += 1;
        depth_changes[last.index() + 1] -= 1;
    }
    let is_cold =
        |block| matches!(code[blocks.span(block)], [.., Inst::Call(Callee::DivisionByZero)]);
    let mut chances: Table<Block, f32> = Table::filled(blocks.ids().len(), 0.0);
    chances[Block(0)] = 1.0;
    let (mut frequencies, mut depth) = (Vec::with_capacity(code.len()), 0);
    for block in blocks.ids() {
        let chance = chances[block].clamp(LEAST_CHANCE, 1.0);
        let onward =
            blocks.cfg.successors(block).iter().filter(|&&next| next > block && !is_cold(next));
        let share = chance / onward.clone().count() as f32;
        onward.for_each(|&next| chances[next] += share);
        depth += depth_changes[block.index()];
        frequencies
            .resize(blocks.span(block).end, chance * PASSES_PER_LOOP.powi(depth.min(MAX_DEPTH)));
    }
    frequencies
}

/// The first and last block of each loop, in the order of the first. The selector keeps a loop's
/// blocks together, so a jump backwards is all there is to look for.
pub fn loops(blocks: &Blocks) -> impl Iterator<Item = (Block, Block)> {
    blocks.ids().filter_map(|header| {
        let last = *blocks.cfg.predecessors(header).last()?;
        (last >= header).then_some((header, last))
    })
}

/// The calls in a function.
pub struct Calls {
    indices: Vec<usize>,
    /// The frequencies of the calls before each, summed.
    totals: Vec<f64>,
}

impl Calls {
    pub fn new(code: &[Inst], frequencies: &[f32]) -> Calls {
        let indices =
            Vec::from_iter((0..code.len()).filter(|&at| matches!(code[at], Inst::Call(_))));
        let mut totals = vec![0.0; indices.len() + 1];
        for (number, &index) in indices.iter().enumerate() {
            totals[number + 1] = totals[number] + f64::from(frequencies[index]);
        }
        Calls { indices, totals }
    }

    /// The indices of the calls that a value must survive.
    pub fn crossed(&self, span: Span) -> &[usize] {
        &self.indices[self.numbers(span)]
    }

    /// How often a call runs while the value is live.
    pub fn frequency(&self, spans: &[Span]) -> f32 {
        let numbers = spans.iter().map(|&span| self.numbers(span));
        numbers.map(|calls| self.totals[calls.end] - self.totals[calls.start]).sum::<f64>() as f32
    }

    fn numbers(&self, span: Span) -> Range<usize> {
        let before = |position| self.indices.partition_point(|&index| reading(index) < position);
        before(span.start)..before(span.end)
    }
}
