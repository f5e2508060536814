//! Merges the two ends of a copy into one bundle whenever their ranges do not overlap.

use std::borrow::Cow;

use phasebook_core::machine::{Inst, Reg};
use phasebook_core::support::Table;

use super::frequency::Calls;
use super::ranges::{Ranges, Span};

/// Sets of virtual registers that will share a home. Each goes by one member, its leader.
pub struct Bundles<'a> {
    leaders: Table<Reg, Reg>,
    /// A leader has the spans of its whole bundle, and the other members have none.
    pub spans: Table<Reg, Cow<'a, [Span]>>,
    /// The copies that are left, the most frequent first.
    pub copies: Vec<(Reg, Reg)>,
}

pub fn coalesce<'a>(
    code: &[Inst],
    frequencies: &[f32],
    calls: &Calls,
    ranges: &'a Ranges,
) -> Bundles<'a> {
    let mut copies =
        Vec::from_iter(code.iter().zip(frequencies).filter_map(|(inst, &frequency)| {
            inst.as_copy().map(|(to, from)| (frequency, to, from))
        }));
    copies.sort_by(|a, b| b.0.total_cmp(&a.0));

    let spans = ranges.regs().map(|reg| Cow::Borrowed(ranges.of(reg))).collect();
    let mut bundles = Bundles { leaders: ranges.regs().collect(), spans, copies: Vec::new() };
    let mut crosses_call = bundles.spans.map(|spans| calls.frequency(spans) > 0.0);
    for (frequency, to, from) in copies {
        let (a, b) = (bundles.find(to), bundles.find(from));
        if a == b {
            continue;
        }
        if !a.is_virtual() || !b.is_virtual() || overlap(&bundles.spans[a], &bundles.spans[b]) {
            bundles.copies.push((to, from));
        } else if frequency >= 1.0 || crosses_call[a] <= crosses_call[b] {
            // But a rare copy into what must survive calls stays: other paths then need no frame.
            crosses_call[bundles.merge(a, b)] = crosses_call[a] || crosses_call[b];
        }
    }
    for reg in ranges.regs() {
        bundles.leaders[reg] = bundles.find(reg);
    }
    bundles
}

impl Bundles<'_> {
    pub fn leader(&self, reg: Reg) -> Reg {
        self.leaders[reg]
    }

    /// Whether it copies within one bundle, and so will vanish.
    pub fn is_inner_copy(&self, inst: &Inst) -> bool {
        inst.as_copy().is_some_and(|(to, from)| self.leader(to) == self.leader(from))
    }

    /// The leader, while bundles are still being merged.
    fn find(&mut self, mut reg: Reg) -> Reg {
        while self.leaders[reg] != reg {
            self.leaders[reg] = self.leaders[self.leaders[reg]];
            reg = self.leaders[reg];
        }
        reg
    }

    /// Adds the fewer spans to the more, and returns the leader.
    fn merge(&mut self, a: Reg, b: Reg) -> Reg {
        let (small, large) =
            if self.spans[a].len() < self.spans[b].len() { (a, b) } else { (b, a) };
        let added = std::mem::take(&mut self.spans[small]);
        let spans = self.spans[large].to_mut();
        for &span in added.iter() {
            let from = spans.partition_point(|other| other.end < span.start);
            let to = spans.partition_point(|other| other.start <= span.end);
            let joined = spans[from..to].iter().fold(span, |all, touching| Span {
                start: all.start.min(touching.start),
                end: all.end.max(touching.end),
            });
            spans.splice(from..to, [joined]);
        }
        self.leaders[small] = large;
        large
    }
}

fn overlap(a: &[Span], b: &[Span]) -> bool {
    let (few, many) = if a.len() < b.len() { (a, b) } else { (b, a) };
    few.iter().any(|span| {
        let next = many.get(many.partition_point(|other| other.end <= span.start));
        next.is_some_and(|other| other.start < span.end)
    })
}
