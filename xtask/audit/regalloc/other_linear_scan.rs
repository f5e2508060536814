//! Linear scan over intervals without holes, with hints, evicting the interval of least weight.

use std::collections::BTreeMap;

use phasebook_core::machine::asm::copy;
use phasebook_core::machine::reg::*;
use phasebook_core::machine::*;
use phasebook_core::prim::Scalar;
use phasebook_core::support::Id;

pub struct Regalloc;

const INTS: [Reg; 13] = [R15, R14, R13, R12, RBP, RBX, R9, R8, RDI, RSI, RDX, RCX, RAX];

#[derive(Clone, Copy)]
struct Interval {
    start: usize,
    end: usize,
    weight: u64,
}

impl AllocateRegisters for Regalloc {
    fn allocate(&self, program: &Program) -> Program {
        program.rewrite(Stage::Allocated, |function| {
            let homes = scan(program, function);
            let home = |reg: Reg| match homes.get(&reg) {
                Some(&home) => Operand::Reg(home),
                None if reg.is_virtual() => Slot::Spill(reg.index() as u32).into(),
                None => reg.into(),
            };
            let mut code = Vec::new();
            for inst in &function.code {
                if inst.as_copy().is_some_and(|(to, from)| home(to) == home(from)) {
                    continue;
                }
                let effects = inst.effects();
                let spilled =
                    |regs: Regs| Vec::from_iter(regs.filter(|&reg| home(reg).is_memory()));
                let (loads, stores) = (spilled(effects.reads), spilled(effects.writes));
                let scratch = |reg: Reg| match (reg.scalar(), loads.get(1) == Some(&reg)) {
                    (Scalar::Int, second) => [R10, R11][second as usize],
                    (Scalar::Float, second) => [XMM14, XMM15][second as usize],
                };
                code.extend(loads.iter().map(|&reg| copy(scratch(reg), home(reg))));
                code.push(inst.map_regs(|reg| home(reg).reg().unwrap_or(scratch(reg))));
                code.extend(stores.iter().map(|&reg| copy(home(reg), scratch(reg))));
            }
            code
        })
    }
}

fn scan(program: &Program, function: &Function) -> BTreeMap<Reg, Reg> {
    let (intervals, fixed) = intervals(program, function);
    let mut order = Vec::from_iter(intervals.keys().copied());
    order.sort_by_key(|reg| intervals[reg].start);
    let mut homes: BTreeMap<Reg, Reg> = BTreeMap::new();
    let mut active: Vec<Reg> = Vec::new();
    for reg in order {
        let Interval { start, end, weight } = intervals[&reg];
        active.retain(|other| intervals[other].end >= start);
        let all = match reg.scalar() {
            Scalar::Int => INTS.to_vec(),
            Scalar::Float => (XMM0.index()..XMM14.index()).map(Reg::new).collect(),
        };
        let allowed = |it: &Reg| !fixed[it.index()].iter().any(|at| (start..=end).contains(at));
        let copies =
            function.code.iter().filter_map(Inst::as_copy).flat_map(|(a, b)| [(a, b), (b, a)]);
        let hints = copies.filter(|&(a, _)| a == reg).filter_map(|(_, b)| homes.get(&b).copied());
        let free =
            hints.chain(all).filter(allowed).find(|it| active.iter().all(|a| homes[a] != *it));
        let home = free.or_else(|| {
            let rivals = active.iter().filter(|a| a.scalar() == reg.scalar() && allowed(&homes[a]));
            let victim = *rivals
                .min_by_key(|a| intervals[a].weight)
                .filter(|a| intervals[a].weight < weight)?;
            active.retain(|&other| other != victim);
            homes.remove(&victim)
        });
        if let Some(home) = home {
            homes.insert(reg, home);
            active.push(reg);
        }
    }
    homes
}

/// The virtual registers' intervals, and the positions at which each physical one is taken.
fn intervals(program: &Program, function: &Function) -> (BTreeMap<Reg, Interval>, Vec<Vec<usize>>) {
    let code = &function.code;
    let (blocks, labels) = (Blocks::new(code), Labels::new(code));
    let liveness = blocks.liveness(program, function);
    let loops = Vec::from_iter(
        (0..code.len()).filter_map(|end| Some(labels.find(code[end].target()?)?..end)),
    );
    let (mut intervals, mut fixed) = (BTreeMap::new(), vec![Vec::new(); Reg::PHYSICAL_COUNT]);
    let mut touch = |reg: Reg, at: usize, weight: u64| {
        if reg.is_virtual() {
            let it = intervals.entry(reg).or_insert(Interval { start: at, end: at, weight: 0 });
            *it = Interval {
                start: it.start.min(at),
                end: it.end.max(at),
                weight: it.weight + weight,
            };
        } else {
            fixed[reg.index()].push(at);
        }
    };
    for block in blocks.ids() {
        let mut live = liveness.live_out(block).to_vec();
        for index in blocks.span(block).rev() {
            let effects = program.effects(function, &code[index]);
            let weight = if loops.iter().any(|span| span.contains(&index)) { 100 } else { 1 };
            live.iter().for_each(|&reg| touch(reg, 2 * index + 1, 0));
            effects.writes.for_each(|reg| touch(reg, 2 * index + 1, weight));
            effects.reads.for_each(|reg| touch(reg, 2 * index, weight));
            live.retain(|&reg| !effects.writes.contains(reg) && !effects.reads.contains(reg));
            live.extend(effects.reads);
            live.iter().for_each(|&reg| touch(reg, 2 * index, 0));
        }
    }
    (intervals, fixed)
}
