//! Register allocation by graph colouring, after Chaitin and Briggs: build the interference graph,
//! coalesce copies, simplify, and select colours optimistically.
//!
//! The textbook rewrites spilled registers and starts again. Here two registers of each type are
//! kept back for reaching spilled values, so one round is enough. The graph can be quadratic in the
//! size of a function, which is why the `x86` engine has another allocator.

use std::collections::BTreeSet;

use phasebook_core::machine::asm::copy;
use phasebook_core::machine::reg::*;
use phasebook_core::machine::{
    AllocateRegisters, Blocks, Function, Inst, Operand, Program, Slot, Stage,
};
use phasebook_core::prim::Scalar;
use phasebook_core::support::flow::{Dominators, Loops};
use phasebook_core::support::{Id, Table};

pub struct Regalloc;

impl AllocateRegisters for Regalloc {
    fn allocate(&self, program: &Program) -> Program {
        program.rewrite(Stage::Allocated, |function| {
            let mut graph = Graph::build(program, function);
            graph.coalesce();
            let homes = graph.select(graph.simplify());
            let mut code = Vec::new();
            for &inst in &function.code {
                rewrite(inst, |reg| homes[graph.leader(reg)], &mut code);
            }
            code
        })
    }
}

/// The registers to hand out. The callee-saved come last, as each costs a push and a pop.
pub fn colours(scalar: Scalar) -> &'static [Reg] {
    match scalar {
        Scalar::Int => &[RAX, RCX, R8, R9, RDX, RSI, RDI, RBX, RBP, R12, R13, R14, R15],
        Scalar::Float => &[
            XMM7, XMM6, XMM5, XMM4, XMM3, XMM2, XMM1, XMM0, XMM8, XMM9, XMM10, XMM11, XMM12, XMM13,
        ],
    }
}

fn scratch(scalar: Scalar) -> [Reg; 2] {
    match scalar {
        Scalar::Int => [R10, R11],
        Scalar::Float => [XMM14, XMM15],
    }
}

/// Physical registers are nodes too, which have their colour from the start.
struct Graph {
    neighbours: Table<Reg, BTreeSet<Reg>>,
    /// The registers that each is copied to or from.
    partners: Table<Reg, Vec<Reg>>,
    /// An estimate of how often each is read or written.
    costs: Table<Reg, f64>,
    /// The register that each was merged into, or itself.
    merged_into: Table<Reg, Reg>,
}

impl Graph {
    fn build(program: &Program, function: &Function) -> Graph {
        let bound = function.reg_bound();
        let mut graph = Graph {
            neighbours: Table::filled(bound, BTreeSet::new()),
            partners: Table::filled(bound, Vec::new()),
            costs: Table::filled(bound, 0.0),
            merged_into: (0..bound).map(Reg::new).collect(),
        };
        let blocks = Blocks::new(&function.code);
        let liveness = blocks.liveness(program, function);
        let loops = Loops::new(&blocks.cfg, &Dominators::new(&blocks.cfg));
        for block in blocks.ids() {
            let mut live = BTreeSet::from_iter(liveness.live_out(block).iter().copied());
            for inst in function.code[blocks.span(block)].iter().rev() {
                let effects = program.effects(function, inst);
                graph.note(inst, effects.writes, &live);
                for reg in effects.writes {
                    live.remove(&reg);
                }
                live.extend(effects.reads);
                inst.for_each_reg(|reg| graph.costs[reg] += 10_f64.powi(loops.depth(block) as i32));
            }
        }
        graph
    }

    /// What an instruction writes interferes with all that is live after it. The source of a copy
    /// is the exception: it holds the same value.
    fn note(&mut self, inst: &Inst, written: Regs, live_after: &BTreeSet<Reg>) {
        let source = inst.as_copy().map(|(to, from)| {
            self.partners[to].push(from);
            self.partners[from].push(to);
            from
        });
        for reg in written {
            for &other in live_after.iter().filter(|&&other| Some(other) != source) {
                self.connect(reg, other);
            }
        }
    }

    fn connect(&mut self, a: Reg, b: Reg) {
        if a != b && a.scalar() == b.scalar() {
            self.neighbours[a].insert(b);
            self.neighbours[b].insert(a);
        }
    }

    /// Merges the two ends of each copy, where that cannot make the graph harder to colour.
    fn coalesce(&mut self) {
        for reg in self.partners.ids().filter(|reg| reg.is_virtual()) {
            for partner in self.partners[reg].clone() {
                let (a, b) = (self.leader(reg), self.leader(partner));
                if a != b
                    && b.is_virtual()
                    && !self.neighbours[a].contains(&b)
                    && self.is_safe(a, b)
                {
                    self.merge(a.min(b), a.max(b));
                }
            }
        }
    }

    /// Briggs's test: the merged node has fewer hard neighbours than there are colours.
    fn is_safe(&self, a: Reg, b: Reg) -> bool {
        let k = colours(a.scalar()).len();
        let is_hard = |&&other: &&Reg| !other.is_virtual() || self.neighbours[other].len() >= k;
        self.neighbours[a].union(&self.neighbours[b]).filter(is_hard).count() < k
    }

    fn merge(&mut self, kept: Reg, gone: Reg) {
        for other in std::mem::take(&mut self.neighbours[gone]) {
            self.neighbours[other].remove(&gone);
            self.connect(kept, other);
        }
        let partners = self.partners[gone].clone();
        self.partners[kept].extend(partners);
        self.costs[kept] += std::mem::take(&mut self.costs[gone]);
        self.merged_into[gone] = kept;
    }

    fn leader(&self, mut reg: Reg) -> Reg {
        while self.merged_into[reg] != reg {
            reg = self.merged_into[reg];
        }
        reg
    }

    /// Takes the nodes out one by one. A node with fewer neighbours than colours will surely find
    /// one. Failing such a node, out goes the cheapest to spill, which may yet be lucky.
    fn simplify(&self) -> Vec<Reg> {
        let mut degrees = self.neighbours.map(BTreeSet::len);
        let is_node = |&reg: &Reg| reg.is_virtual() && self.costs[reg] > 0.0;
        let mut left = Vec::from_iter(self.costs.ids().filter(is_node));
        let mut removed = Vec::new();
        while !left.is_empty() {
            let price = |index: usize| self.costs[left[index]] / degrees[left[index]] as f64;
            let easy = left.iter().position(|&reg| degrees[reg] < colours(reg.scalar()).len());
            let cheapest = || (0..left.len()).min_by(|&a, &b| price(a).total_cmp(&price(b)));
            let reg = left.swap_remove(easy.or_else(cheapest).expect("a node is left"));
            for &other in &self.neighbours[reg] {
                degrees[other] -= 1;
            }
            removed.push(reg);
        }
        removed
    }

    /// Puts the nodes back, last out first, each in a register that no neighbour has, or else in a
    /// slot. A partner's register is best, since the copy between them then vanishes.
    fn select(&self, removed: Vec<Reg>) -> Table<Reg, Operand> {
        let mut homes: Table<Reg, Operand> = self.costs.ids().map(Operand::Reg).collect();
        let mut slots = 0;
        for reg in removed.into_iter().rev() {
            let taken = Vec::from_iter(self.neighbours[reg].iter().map(|&other| homes[other]));
            let wanted = self.partners[reg].iter().filter_map(|&it| homes[self.leader(it)].reg());
            let mut candidates = wanted.chain(colours(reg.scalar()).iter().copied());
            let free =
                candidates.find(|&colour| !colour.is_virtual() && !taken.contains(&colour.into()));
            homes[reg] = free.map(Operand::Reg).unwrap_or_else(|| {
                slots += 1;
                Slot::Spill(slots - 1).into()
            });
        }
        homes
    }
}

/// Appends `inst` to `code`, with each register moved to its home.
pub fn rewrite(inst: Inst, home: impl Fn(Reg) -> Operand, code: &mut Vec<Inst>) {
    if inst.as_copy().is_some_and(|(to, from)| home(to) == home(from)) {
        return;
    }
    // From here on, a register that is still virtual is a spilled one.
    let mut spills = false;
    let inst = inst.map_regs(|reg| {
        spills |= home(reg).is_memory();
        home(reg).reg().unwrap_or(reg)
    });
    if spills { rewrite_spilled(fold_slot(inst, &home), &home, code) } else { code.push(inst) }
}

/// Most instructions can take one operand straight from memory.
fn fold_slot(inst: Inst, home: &impl Fn(Reg) -> Operand) -> Inst {
    let spilled = inst.operands().filter_map(Operand::reg).filter(|reg| reg.is_virtual());
    let folded =
        spilled.map(|reg| inst.map_operands(|it| if it == reg.into() { home(reg) } else { it }));
    folded.filter(Inst::is_encodable).last().unwrap_or(inst)
}

/// Loads what `inst` reads into scratch registers, and stores what it writes.
fn rewrite_spilled(inst: Inst, home: &impl Fn(Reg) -> Operand, code: &mut Vec<Inst>) {
    let effects = inst.effects();
    let (read, written) = (effects.reads.virtuals(), effects.writes.virtuals());
    // Writing comes after reading, so a register that is only written may share a scratch.
    let stand_in = |reg: Reg| scratch(reg.scalar())[usize::from(read.get(1) == Some(&reg))];
    code.extend(read.iter().map(|&reg| copy(stand_in(reg), home(reg))));
    code.push(inst.map_regs(|reg| if reg.is_virtual() { stand_in(reg) } else { reg }));
    code.extend(written.iter().map(|&reg| copy(home(reg), stand_in(reg))));
}
