//! List scheduling: build the graph of what must come before what, then fill one cycle after
//! another with the ready instruction that has the longest way to go.
//!
//! An instruction is joined only to the nearest ones that it must follow, and the rest of the order
//! comes by transitivity. So a region of n instructions has O(n) edges, and takes O(n log n) time.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use phasebook_core::machine::cost::{latency, regions};
use phasebook_core::machine::{
    Function, Inst, Operand, Program, Reg, Regs, ScheduleInstructions, Slot,
};
use phasebook_core::support::Table;

pub struct Schedule;

impl ScheduleInstructions for Schedule {
    fn schedule(&self, program: &Program) -> Program {
        program.rewrite(program.stage, |function| {
            let mut code = function.code.clone();
            let mut graph = Graph::new(function);
            for region in regions(&function.code) {
                let insts = &function.code[region.clone()];
                // Where every result is ready in the next cycle, nothing ever waits.
                if insts.iter().any(|inst| latency(inst) > 1) {
                    graph.build(insts);
                    for (place, index) in region.zip(graph.order()) {
                        code[place] = insts[index];
                    }
                }
            }
            code
        })
    }
}

/// The dependences in one region, whose instructions go by their index in it.
struct Graph {
    nodes: Vec<Node>,
    // These two are cleared after each region.
    regs: Table<Reg, History>,
    slots: BTreeMap<Slot, History>,
}

struct Node {
    latency: u32,
    /// What must start after this one, and by how many cycles.
    followers: Vec<(usize, u32)>,
    /// How many instructions must start before this one, and have not yet.
    blockers: u32,
    /// The first cycle that those which have started allow it.
    earliest: u32,
}

#[derive(Clone, Copy)]
enum Place {
    Reg(Reg),
    Slot(Slot),
}

/// Who has touched a place last.
#[derive(Clone, Default)]
struct History {
    writer: Option<usize>,
    /// Those that read what `writer` wrote.
    readers: Vec<usize>,
}

impl Node {
    fn new(inst: &Inst) -> Node {
        Node { latency: latency(inst), followers: Vec::new(), blockers: 0, earliest: 0 }
    }
}

impl Graph {
    fn new(function: &Function) -> Graph {
        let regs = Table::filled(function.reg_bound(), History::default());
        Graph { nodes: Vec::new(), regs, slots: BTreeMap::new() }
    }

    fn build(&mut self, insts: &[Inst]) {
        self.nodes.clear();
        self.nodes.extend(insts.iter().map(Node::new));
        let mut touched = Vec::new();
        for (index, inst) in insts.iter().enumerate() {
            let effects = inst.effects();
            for place in places(effects.reads, effects.loads) {
                self.read(index, place);
                touched.push(place);
            }
            for place in places(effects.writes, effects.stores) {
                self.write(index, place);
                touched.push(place);
            }
        }
        for place in touched {
            let history = self.history(place);
            history.writer = None;
            history.readers.clear();
        }
        self.order_flags(insts);
    }

    fn history(&mut self, place: Place) -> &mut History {
        match place {
            Place::Reg(reg) => &mut self.regs[reg],
            Place::Slot(slot) => self.slots.entry(slot).or_default(),
        }
    }

    /// A read waits for the result of the last write.
    fn read(&mut self, index: usize, place: Place) {
        if let Some(writer) = self.history(place).writer {
            self.connect(writer, index, self.nodes[writer].latency);
        }
        self.history(place).readers.push(index);
    }

    /// A write must merely come after the last write, and after those that read it.
    fn write(&mut self, index: usize, place: Place) {
        while let Some(reader) = self.history(place).readers.pop() {
            self.connect(reader, index, 1);
        }
        if let Some(writer) = self.history(place).writer.replace(index) {
            self.connect(writer, index, 1);
        }
    }

    /// Nearly all integer arithmetic sets the flags, so to treat them as one more register would
    /// fix its whole order. It is enough that no other writer comes between a writer and its readers.
    fn order_flags(&mut self, insts: &[Inst]) {
        let (mut last_reader, mut writers_since) = (None, Vec::new());
        for (index, inst) in insts.iter().enumerate() {
            if inst.reads_flags() {
                // It reads what the last writer set, so the other writers stay before that one.
                if let Some(source) = writers_since.pop() {
                    writers_since.drain(..).for_each(|other| self.connect(other, source, 1));
                    self.connect(source, index, self.nodes[source].latency);
                }
                if let Some(earlier) = last_reader.replace(index) {
                    self.connect(earlier, index, 1);
                }
            } else if inst.writes_flags() {
                if let Some(reader) = last_reader {
                    self.connect(reader, index, 1);
                }
                writers_since.push(index);
            }
        }
    }

    fn connect(&mut self, first: usize, then: usize, cycles: u32) {
        if first != then {
            self.nodes[first].followers.push((then, cycles));
            self.nodes[then].blockers += 1;
        }
    }

    /// For each instruction, the longest chain of latencies from its start to the region's end.
    fn priorities(&self) -> Vec<u32> {
        let mut priorities = vec![0; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate().rev() {
            let chains = node.followers.iter().map(|&(then, cycles)| cycles + priorities[then]);
            priorities[index] = chains.fold(node.latency, u32::max);
        }
        priorities
    }

    /// Each cycle starts the ready instruction with the highest priority, if any is ready.
    fn order(&mut self) -> Vec<usize> {
        let (count, priorities) = (self.nodes.len(), self.priorities());
        // Unblocked instructions wait, soonest first, until their inputs are ready.
        let unblocked = (0..count).filter(|&index| self.nodes[index].blockers == 0);
        let mut waiting = Waiting::from_iter(unblocked.map(|index| Reverse((0, index))));
        let (mut ready, mut order, mut cycle) = (BinaryHeap::new(), Vec::with_capacity(count), 0);
        while order.len() < count {
            while let Some(&Reverse((earliest, index))) = waiting.peek()
                && earliest <= cycle
            {
                waiting.pop();
                ready.push((priorities[index], Reverse(index)));
            }
            if let Some((_, Reverse(index))) = ready.pop() {
                order.push(index);
                self.release_followers(index, cycle, &mut waiting);
            }
            cycle += 1;
        }
        order
    }

    fn release_followers(&mut self, started: usize, cycle: u32, waiting: &mut Waiting) {
        for (index, cycles) in std::mem::take(&mut self.nodes[started].followers) {
            let follower = &mut self.nodes[index];
            follower.earliest = follower.earliest.max(cycle + cycles);
            follower.blockers -= 1;
            if follower.blockers == 0 {
                waiting.push(Reverse((follower.earliest, index)));
            }
        }
    }
}

/// A constant in memory never changes, and so is left out.
fn places(regs: Regs, memory: Option<Operand>) -> impl Iterator<Item = Place> {
    let slot = match memory {
        Some(Operand::Slot(slot)) => Some(Place::Slot(slot)),
        _ => None,
    };
    regs.map(Place::Reg).chain(slot)
}

/// Instructions, each after the first cycle in which it can start.
type Waiting = BinaryHeap<Reverse<(u32, usize)>>;
