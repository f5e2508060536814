//! Register allocation by graph colouring, after Chaitin and Briggs: build the interference graph,
//! coalesce copies, simplify, and select colours optimistically.
//!
//! The textbook rewrites spilled registers and starts again. Here two registers of each type are
//! kept back for reaching spilled values, so one round is enough.
//!
//! The time follows the size of the graph: the function's length times the number of values that
//! are live at once. Both can be large, which is why the `x86` engine has another allocator.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use phasebook_core::machine::asm::copy;
use phasebook_core::machine::reg::*;
use phasebook_core::machine::{
    AllocateRegisters, Blocks, Function, Inst, Operand, Program, Slot, Stage,
};
use phasebook_core::prim::Scalar;
use phasebook_core::support::flow::{Dominators, Lists, Loops};
use phasebook_core::support::{BitSet, Id, Table};

/// Briggs's test looks at all of a node's neighbours, which would take quadratic time for one that
/// keeps growing. So it is tried only up to this many.
const MAX_BRIGGS_NEIGHBOURS: usize = 64;

pub struct Regalloc;

impl AllocateRegisters for Regalloc {
    fn allocate(&self, program: &Program) -> Program {
        program.rewrite(Stage::Allocated, |function| {
            let mut graph = Graph::build(program, function);
            let leaders = graph.coalesce();
            let homes = graph.select(graph.simplify());
            let mut code = Vec::new();
            for &inst in &function.code {
                rewrite(inst, |reg| homes[leaders[reg]], &mut code);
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
    /// Only a virtual register needs to know its neighbours.
    neighbours: Table<Reg, BTreeSet<Reg>>,
    /// The two ends of each copy.
    copies: Vec<(Reg, Reg)>,
    /// An estimate of how often each is read or written. It is 0 for one that is not in the graph.
    costs: Table<Reg, f64>,
    /// The register that each was merged into, or itself: a union-find forest.
    merged_into: Table<Reg, Reg>,
}

/// Nodes after the bits of their prices, which for positive floats are in the same order.
type Prices = BinaryHeap<Reverse<(u64, Reg)>>;

impl Graph {
    fn build(program: &Program, function: &Function) -> Graph {
        let mut graph = Graph::without_edges(function.reg_bound());
        let blocks = Blocks::new(&function.code);
        let liveness = blocks.liveness(program, function);
        let loops = Loops::new(&blocks.cfg, &Dominators::new(&blocks.cfg));
        for block in blocks.ids() {
            let frequency = 10_f64.powi(loops.depth(block) as i32);
            let mut live = liveness.live_out(block).to_vec();
            for inst in function.code[blocks.span(block)].iter().rev() {
                let effects = program.effects(function, inst);
                graph.note(inst, effects.writes, &live);
                live.retain(|&reg| !effects.writes.contains(reg) && !effects.reads.contains(reg));
                live.extend(effects.reads);
                inst.for_each_reg(|reg| graph.costs[reg] += frequency);
            }
        }
        graph
    }

    fn without_edges(bound: usize) -> Graph {
        Graph {
            neighbours: Table::filled(bound, BTreeSet::new()),
            copies: Vec::new(),
            costs: Table::filled(bound, 0.0),
            merged_into: (0..bound).map(Reg::new).collect(),
        }
    }

    /// What an instruction writes interferes with all that is live after it. The source of a copy
    /// is the exception: it holds the same value.
    fn note(&mut self, inst: &Inst, written: Regs, live_after: &[Reg]) {
        self.copies.extend(inst.as_copy());
        let source = inst.as_copy().map(|(_, from)| from);
        for reg in written {
            let scalar = reg.scalar();
            for &other in live_after {
                if other != reg && other.scalar() == scalar && Some(other) != source {
                    self.connect(reg, other);
                }
            }
        }
    }

    fn connect(&mut self, a: Reg, b: Reg) {
        if a.is_virtual() {
            self.neighbours[a].insert(b);
        }
        if b.is_virtual() {
            self.neighbours[b].insert(a);
        }
    }

    /// Merges the two ends of each copy, where that cannot make the graph harder to colour. Returns
    /// the node that now stands for each register.
    fn coalesce(&mut self) -> Table<Reg, Reg> {
        // One merge may rule out another, so the busiest destinations choose first.
        let mut copies = std::mem::take(&mut self.copies);
        copies.sort_by(|&(a, _), &(b, _)| self.costs[b].total_cmp(&self.costs[a]));
        // A merge makes its neighbours easier, so a copy that was unsafe gets a second chance.
        for &(to, from) in copies.iter().chain(&copies) {
            // The end with fewer neighbours is the quicker to test and to move.
            let (a, b) = (self.leader(to), self.leader(from));
            let (gone, kept) = if self.degree(a) < self.degree(b) { (a, b) } else { (b, a) };
            if self.can_merge(gone, kept) && self.is_safe(gone, kept) {
                self.merge(gone, kept);
            }
        }
        let leaders: Table<Reg, Reg> = self.costs.ids().map(|reg| self.leader(reg)).collect();
        self.copies = copies.iter().map(|&(to, from)| (leaders[to], leaders[from])).collect();
        leaders
    }

    fn can_merge(&self, a: Reg, b: Reg) -> bool {
        a != b && a.is_virtual() && b.is_virtual() && !self.neighbours[a].contains(&b)
    }

    fn is_safe(&self, gone: Reg, kept: Reg) -> bool {
        let (added, present) = (&self.neighbours[gone], &self.neighbours[kept]);
        let is_hard = |&&other: &&Reg| !self.is_easy(other);
        if present.len() <= MAX_BRIGGS_NEIGHBOURS {
            // Briggs: the merged node has fewer hard neighbours than there are colours.
            added.union(present).filter(is_hard).count() < colours(kept.scalar()).len()
        } else {
            // George: `kept` gains no hard neighbour.
            added.iter().filter(is_hard).all(|other| present.contains(other))
        }
    }

    /// A node with fewer neighbours than there are colours will surely find one.
    fn is_easy(&self, reg: Reg) -> bool {
        reg.is_virtual() && self.degree(reg) < colours(reg.scalar()).len()
    }

    fn degree(&self, reg: Reg) -> usize {
        self.neighbours[reg].len()
    }

    fn merge(&mut self, gone: Reg, kept: Reg) {
        for other in std::mem::take(&mut self.neighbours[gone]) {
            self.neighbours[other].remove(&gone);
            self.connect(kept, other);
        }
        self.costs[kept] += std::mem::take(&mut self.costs[gone]);
        self.merged_into[gone] = kept;
    }

    /// Follows a chain of merges to its end, and halves the chain on the way.
    fn leader(&mut self, mut reg: Reg) -> Reg {
        while self.merged_into[reg] != reg {
            self.merged_into[reg] = self.merged_into[self.merged_into[reg]];
            reg = self.merged_into[reg];
        }
        reg
    }

    /// Takes the nodes out one by one, which makes their neighbours easier. When no node is easy,
    /// out goes the cheapest to spill, which may yet be lucky.
    fn simplify(&self) -> Vec<Reg> {
        let nodes = self.costs.ids().filter(|&reg| reg.is_virtual() && self.costs[reg] != 0.0);
        let (mut easy, hard): (Vec<Reg>, Vec<Reg>) = nodes.partition(|&reg| self.is_easy(reg));
        let mut hard = Prices::from_iter(hard.into_iter().map(|reg| Reverse((0, reg))));
        let mut degrees = self.neighbours.map(BTreeSet::len);
        let (mut removed, mut stack) = (BitSet::new(degrees.len()), Vec::new());
        while let Some(reg) = easy.pop().or_else(|| self.pop_cheapest(&mut hard, &degrees)) {
            if removed.insert(reg) {
                stack.push(reg);
                for &other in self.neighbours[reg].iter().filter(|other| other.is_virtual()) {
                    if degrees[other] == colours(other.scalar()).len() {
                        easy.push(other);
                    }
                    degrees[other] -= 1;
                }
            }
        }
        stack
    }

    /// The price of spilling a node is its cost for each neighbour that is left. Prices only rise,
    /// so one is brought up to date only when it seems to be the lowest.
    fn pop_cheapest(&self, prices: &mut Prices, degrees: &Table<Reg, usize>) -> Option<Reg> {
        loop {
            let Reverse((listed, reg)) = prices.pop()?;
            let price = (self.costs[reg] / degrees[reg] as f64).to_bits();
            if price == listed {
                return Some(reg);
            }
            prices.push(Reverse((price, reg)));
        }
    }

    /// Puts the nodes back, last out first, each in a register that no neighbour has, or else in a
    /// slot. The register at the other end of a copy is best, since the copy then vanishes.
    fn select(&self, stack: Vec<Reg>) -> Table<Reg, Operand> {
        let both_ways = self.copies.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        let partners = Lists::new(self.costs.len(), both_ways);
        let mut homes: Table<Reg, Operand> = self.costs.ids().map(Operand::Reg).collect();
        let mut slots = 0;
        for reg in stack.into_iter().rev() {
            let colour_of = |&other: &Reg| homes[other].reg().filter(|home| !home.is_virtual());
            let mut taken = BitSet::new(Reg::PHYSICAL_COUNT);
            taken.extend(self.neighbours[reg].iter().filter_map(colour_of));
            let wanted = partners.of(reg).iter().filter_map(colour_of);
            let mut candidates = wanted.chain(colours(reg.scalar()).iter().copied());
            let free = candidates.find(|&colour| !taken.contains(colour));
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
    let in_memory = |reg: Reg| {
        inst.map_operands(|operand| if operand == reg.into() { home(reg) } else { operand })
    };
    spilled.map(in_memory).filter(Inst::is_encodable).last().unwrap_or(inst)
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
