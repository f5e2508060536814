//! Linear scan with lifetime holes and hints, evicting the intervals of least weight.

use std::collections::{BTreeMap, BTreeSet};

use phasebook_core::machine::asm::copy;
use phasebook_core::machine::reg::*;
use phasebook_core::machine::*;
use phasebook_core::prim::Scalar;
use phasebook_core::support::Id;

pub struct Regalloc;

const INTS: [Reg; 13] = [R15, R14, R13, R12, RBP, RBX, R9, R8, RDI, RSI, RDX, RCX, RAX];

#[derive(Default)]
struct Life {
    positions: BTreeSet<usize>,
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
    let lives = lives(program, function);
    let mut order = Vec::from_iter(lives.keys().copied().filter(|reg| reg.is_virtual()));
    order.sort_by_key(|reg| lives[reg].positions.first());
    let copies = function.code.iter().filter_map(Inst::as_copy);
    let copies = Vec::from_iter(copies.flat_map(|(a, b)| [(a, b), (b, a)]));
    let mut homes: BTreeMap<Reg, Reg> = BTreeMap::new();
    let mut active: Vec<Reg> = Vec::new();
    for reg in order {
        let Life { positions, weight } = &lives[&reg];
        active.retain(|other| lives[other].positions.last() >= positions.first());
        let overlaps =
            |other: &Reg| lives.get(other).is_some_and(|it| !it.positions.is_disjoint(positions));
        let all = match reg.scalar() {
            Scalar::Int => INTS.to_vec(),
            Scalar::Float => (XMM0.index()..XMM14.index()).map(Reg::new).collect(),
        };
        let partners = copies.iter().filter(|(a, _)| *a == reg);
        let hints = partners.filter_map(|(_, b)| homes.get(b).copied());
        let rivals = |home: Reg| {
            Vec::from_iter(active.iter().copied().filter(|it| homes[it] == home && overlaps(it)))
        };
        let price = |home: &Reg| rivals(*home).iter().map(|it| lives[it].weight).sum::<u64>();
        let best = hints.chain(all).filter(|home| !overlaps(home)).min_by_key(price);
        if let Some(home) = best.filter(|home| price(home) < *weight) {
            for victim in rivals(home) {
                active.retain(|&other| other != victim);
                homes.remove(&victim);
            }
            homes.insert(reg, home);
            active.push(reg);
        }
    }
    homes
}

fn lives(program: &Program, function: &Function) -> BTreeMap<Reg, Life> {
    let code = &function.code;
    let (blocks, labels) = (Blocks::new(code), Labels::new(code));
    let liveness = blocks.liveness(program, function);
    let loops = Vec::from_iter(
        (0..code.len()).filter_map(|end| Some(labels.find(code[end].target()?)?..end)),
    );
    let mut lives: BTreeMap<Reg, Life> = BTreeMap::new();
    let mut touch = |reg: Reg, position: usize, weight: u64| {
        let life = lives.entry(reg).or_default();
        life.positions.insert(position);
        life.weight += weight;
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
    lives
}
