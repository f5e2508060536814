//! List scheduling as the hints describe it: every pair is compared, and all slots count as one.

use phasebook_core::machine::cost::{latency, regions};
use phasebook_core::machine::*;

pub struct Schedule;

impl ScheduleInstructions for Schedule {
    fn schedule(&self, program: &Program) -> Program {
        program.rewrite(program.stage, |function| {
            let mut code = function.code.clone();
            for region in regions(&function.code) {
                let order = reorder(&code[region.clone()]);
                code[region].copy_from_slice(&order);
            }
            code
        })
    }
}

/// How many cycles after `insts[a]` the later `insts[b]` may start, if it depends on it.
fn delay(insts: &[Inst], all: &[Effects], is_read: &[bool], a: usize, b: usize) -> Option<u32> {
    let (first, second) = (&all[a], &all[b]);
    let meet = |mut these: Regs, those: Regs| these.any(|reg| those.contains(reg));
    let flows = meet(first.writes, second.reads)
        || first.stores.is_some() && second.loads.is_some()
        || is_read[a] && second.reads_flags;
    let ordered = meet(first.reads, second.writes)
        || meet(first.writes, second.writes)
        || (first.loads.is_some() || first.stores.is_some()) && second.stores.is_some()
        || first.reads_flags && second.writes_flags
        || first.writes_flags && is_read[b];
    if flows { Some(latency(&insts[a])) } else { ordered.then_some(1) }
}

fn reorder(insts: &[Inst]) -> Vec<Inst> {
    let count = insts.len();
    let all = Vec::from_iter(insts.iter().map(Inst::effects));
    let is_read = Vec::from_iter((0..count).map(|at| {
        let next = all[at + 1..].iter().find(|it| it.reads_flags || it.writes_flags);
        all[at].writes_flags && next.is_some_and(|it| it.reads_flags)
    }));
    let followers = Vec::from_iter((0..count).map(|a| {
        Vec::from_iter(
            (a + 1..count).filter_map(|b| Some((b, delay(insts, &all, &is_read, a, b)?))),
        )
    }));
    let (mut height, mut blockers) = (vec![0; count], vec![0; count]);
    for a in (0..count).rev() {
        let chains = followers[a].iter().map(|&(b, cycles)| cycles + height[b]);
        height[a] = chains.fold(latency(&insts[a]), u32::max);
        followers[a].iter().for_each(|&(b, _)| blockers[b] += 1);
    }
    let (mut left, mut earliest) = (Vec::from_iter(0..count), vec![0; count]);
    let (mut order, mut cycle) = (Vec::new(), 0);
    while !left.is_empty() {
        let ready = left.iter().copied().filter(|&it| blockers[it] == 0 && earliest[it] <= cycle);
        if let Some(chosen) = ready.max_by_key(|&it| height[it]) {
            left.retain(|&it| it != chosen);
            order.push(insts[chosen]);
            for &(b, cycles) in &followers[chosen] {
                blockers[b] -= 1;
                earliest[b] = earliest[b].max(cycle + cycles);
            }
        }
        cycle += 1;
    }
    order
}
