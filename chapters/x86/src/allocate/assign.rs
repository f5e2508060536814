//! Gives each bundle the cheapest home that is still free: a register, a register that is saved
//! around calls, or a slot. Costs are in accesses to memory per call of the function.

use std::cmp::Reverse;

use phasebook_core::machine::convention::CALLER_SAVED;
use phasebook_core::machine::{Inst, Operand, Reg, Slot};
use phasebook_core::support::flow::Lists;
use phasebook_core::support::{Id, Table};

use super::coalesce::Bundles;
use super::frequency::Calls;
use super::ranges::Span;
use crate::regalloc::colours;

/// A callee-saved register costs a push and a pop, the first time that it is used.
const PUSH_AND_POP: f32 = 2.0;

pub struct Assignment {
    /// By leader.
    pub homes: Table<Reg, Operand>,
    /// The slot, if any, to which a bundle is stored whenever it is written.
    pub mirrors: Table<Reg, Option<Slot>>,
    /// In the order of the code.
    pub saves: Vec<Save>,
    slot_count: u32,
}

/// A register to load after a call.
pub struct Save {
    pub call: usize,
    pub reg: Reg,
    pub slot: Slot,
    /// Whether it must be stored first. A mirror is always up to date.
    pub stores: bool,
}

#[derive(Clone, Copy, Default)]
struct Usage {
    accesses: f32,
    writes: f32,
}

pub fn assign(code: &[Inst], frequencies: &[f32], calls: &Calls, bundles: &Bundles) -> Assignment {
    let usage = usage(code, frequencies, bundles);
    let partners = partners(bundles);
    let mut occupancy = Occupancy::new(code.len());
    for reg in (0..Reg::PHYSICAL_COUNT).map(Reg::new) {
        occupancy.take(reg, &bundles.spans[reg]);
    }
    let mut result = Assignment::new(bundles.spans.len());
    let mut is_paid_for = [false; Reg::PHYSICAL_COUNT];
    for bundle in by_density(bundles, &usage) {
        let (spans, Usage { accesses, writes }) = (&*bundles.spans[bundle], usage[bundle]);
        let crossings = calls.frequency(spans);
        let cost = |reg: Reg| match CALLER_SAVED.contains(reg) {
            // A load after each call, and a store before it or else after each write.
            true => crossings + crossings.min(writes),
            false if is_paid_for[reg.index()] => 0.0,
            false => PUSH_AND_POP,
        };
        let taken = occupancy.taken(spans);
        let wanted = partners.of(bundle).iter().filter_map(|&partner| result.homes[partner].reg());
        let candidates = wanted.chain(colours(bundle.scalar()).iter().copied());
        let free = candidates.filter(|reg| !reg.is_virtual() && taken >> reg.index() & 1 == 0);
        match cheapest(free, cost).filter(|&reg| cost(reg) <= accesses) {
            Some(reg) => {
                result.homes[bundle] = reg.into();
                is_paid_for[reg.index()] = true;
                occupancy.take(reg, spans);
                if crossings > 0.0 && CALLER_SAVED.contains(reg) {
                    let crossed = spans.iter().flat_map(|&span| calls.crossed(span));
                    result.save(bundle, reg, crossed, writes < crossings);
                }
            }
            None => result.homes[bundle] = result.new_slot().into(),
        }
    }
    result.saves.sort_by_key(|save| save.call);
    result
}

/// What each bundle is still copied to or from.
fn partners(bundles: &Bundles) -> Lists<Reg> {
    let copies = bundles.copies.iter().map(|&(a, b)| (bundles.leader(a), bundles.leader(b)));
    Lists::new(bundles.spans.len(), copies.flat_map(|(a, b)| [(a, b), (b, a)]))
}

/// The first of the cheapest.
fn cheapest(regs: impl Iterator<Item = Reg>, cost: impl Fn(Reg) -> f32) -> Option<Reg> {
    let mut best = None;
    for reg in regs {
        match cost(reg) {
            0.0 => return Some(reg),
            price if best.is_none_or(|best| price < cost(best)) => best = Some(reg),
            _ => {}
        }
    }
    best
}

impl Assignment {
    fn new(bound: usize) -> Assignment {
        let homes = (0..bound).map(|index| Reg::new(index).into()).collect();
        Assignment { homes, mirrors: Table::filled(bound, None), saves: Vec::new(), slot_count: 0 }
    }

    fn save<'a>(
        &mut self,
        bundle: Reg,
        reg: Reg,
        calls: impl Iterator<Item = &'a usize>,
        mirrors: bool,
    ) {
        let slot = self.new_slot();
        self.mirrors[bundle] = mirrors.then_some(slot);
        self.saves.extend(calls.map(|&call| Save { call, reg, slot, stores: !mirrors }));
    }

    fn new_slot(&mut self) -> Slot {
        self.slot_count += 1;
        Slot::Spill(self.slot_count - 1)
    }
}

fn usage(code: &[Inst], frequencies: &[f32], bundles: &Bundles) -> Table<Reg, Usage> {
    let mut usage = bundles.spans.map(|_| Usage::default());
    for (inst, frequency) in code.iter().zip(frequencies) {
        if bundles.is_inner_copy(inst) {
            continue;
        }
        let effects = inst.effects();
        for &reg in effects.reads.virtuals() {
            usage[bundles.leader(reg)].accesses += frequency;
        }
        for &reg in effects.writes.virtuals() {
            usage[bundles.leader(reg)].accesses += frequency;
            usage[bundles.leader(reg)].writes += frequency;
        }
    }
    usage
}

/// The bundles, starting with the one that gains most for the room that it takes.
fn by_density(bundles: &Bundles, usage: &Table<Reg, Usage>) -> impl Iterator<Item = Reg> + use<> {
    let leaders = bundles.spans.iter().filter(|(reg, spans)| reg.is_virtual() && !spans.is_empty());
    let mut order = Vec::from_iter(leaders.map(|(reg, spans)| {
        let length: u32 = spans.iter().map(|span| span.end - span.start).sum();
        let density = usage[reg].accesses / length as f32;
        // Positive floats are ordered as their bits are.
        (Reverse(density.to_bits()), reg)
    }));
    order.sort_unstable();
    order.into_iter().map(|(_, reg)| reg)
}

/// The registers that are taken at each position, one bit each.
struct Occupancy {
    positions: Vec<u32>,
    /// The union over each [`CHUNK`] of positions, so that a long span is quick to look over.
    chunks: Vec<u32>,
}

const CHUNK: usize = 256;

impl Occupancy {
    fn new(inst_count: usize) -> Occupancy {
        Occupancy {
            positions: vec![0; 2 * inst_count],
            chunks: vec![0; (2 * inst_count).div_ceil(CHUNK)],
        }
    }

    fn taken(&self, spans: &[Span]) -> u32 {
        let union = |masks: &[u32]| masks.iter().fold(0, |all, mask| all | mask);
        spans.iter().fold(0, |all, span| {
            let (start, end) = (span.start as usize, span.end as usize);
            let (first, last) = (start.div_ceil(CHUNK), end / CHUNK);
            if first >= last {
                return all | union(&self.positions[start..end]);
            }
            let fringes = union(&self.positions[start..first * CHUNK])
                | union(&self.positions[last * CHUNK..end]);
            all | fringes | union(&self.chunks[first..last])
        })
    }

    fn take(&mut self, reg: Reg, spans: &[Span]) {
        for span in spans {
            let (start, end) = (span.start as usize, span.end as usize);
            let masks = self.positions[start..end].iter_mut();
            masks
                .chain(&mut self.chunks[start / CHUNK..end.div_ceil(CHUNK)])
                .for_each(|mask| *mask |= 1 << reg.index());
        }
    }
}
