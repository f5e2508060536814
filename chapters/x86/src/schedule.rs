//! List scheduling: build the graph of what must come before what, then fill one cycle after
//! another with the ready instruction that has the longest way to go.
//!
//! An instruction is joined only to the nearest ones that it must follow, and the rest of the order
//! comes by transitivity. So a region of n instructions has O(n) edges, and takes O(n log n) time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use phasebook_core::machine::cost::{latency, regions};
use phasebook_core::machine::{Function, Inst, Operand, Program, Regs, ScheduleInstructions, Slot};
use phasebook_core::support::Id;

pub struct Schedule;

impl ScheduleInstructions for Schedule {
    fn schedule(&self, program: &Program) -> Program {
        program.rewrite(program.stage, |function| {
            let mut code = function.code.clone();
            let mut graph = Graph::new(function);
            for region in regions(&function.code) {
                let insts = &function.code[region.clone()];
                // Where every result is ready in the next cycle, nothing ever waits.
                if insts.len() > 1 && insts.iter().any(|inst| latency(inst) > 1) {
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
    /// For each register and slot, who touched it last. It is cleared after each region.
    places: Vec<Place>,
    reg_bound: usize,
}

#[derive(Default)]
struct Node {
    latency: u32,
    /// What must start after this one, and by how many cycles.
    followers: Vec<(usize, u32)>,
    /// How many instructions must start before this one, and have not yet.
    blockers: u32,
}

#[derive(Clone, Default)]
struct Place {
    writer: Option<usize>,
    /// Those that read what `writer` wrote.
    readers: Vec<usize>,
}

impl Graph {
    fn new(function: &Function) -> Graph {
        Graph { nodes: Vec::new(), places: Vec::new(), reg_bound: function.reg_bound() }
    }

    fn build(&mut self, insts: &[Inst]) {
        self.nodes.clear();
        self.nodes
            .extend(insts.iter().map(|inst| Node { latency: latency(inst), ..Node::default() }));
        let mut touched = Vec::new();
        for (index, inst) in insts.iter().enumerate() {
            let effects = inst.effects();
            for place in self.places(effects.reads, effects.loads) {
                self.read(index, place);
                touched.push(place);
            }
            for place in self.places(effects.writes, effects.stores) {
                self.write(index, place);
                touched.push(place);
            }
        }
        for place in touched {
            self.places[place].writer = None;
            self.places[place].readers.clear();
        }
        self.order_flags(insts);
    }

    /// Gives each register and slot a number. Constants never change, and so need none.
    fn places(&self, regs: Regs, memory: Option<Operand>) -> impl Iterator<Item = usize> + use<> {
        let slot = match memory {
            Some(Operand::Slot(Slot::Spill(n))) => Some(3 * n),
            Some(Operand::Slot(Slot::Incoming(n))) => Some(3 * n + 1),
            Some(Operand::Slot(Slot::Outgoing(n))) => Some(3 * n + 2),
            _ => None,
        };
        regs.map(Id::index).chain(slot.map(|slot| self.reg_bound + slot as usize))
    }

    fn place(&mut self, place: usize) -> &mut Place {
        self.places.resize(self.places.len().max(place + 1), Place::default());
        &mut self.places[place]
    }

    /// A read waits for the result of the last write.
    fn read(&mut self, index: usize, place: usize) {
        if let Some(writer) = self.place(place).writer {
            self.connect(writer, index, self.nodes[writer].latency);
        }
        self.place(place).readers.push(index);
    }

    /// A write must merely come after the last write, and after those that read it.
    fn write(&mut self, index: usize, place: usize) {
        while let Some(reader) = self.place(place).readers.pop() {
            self.connect(reader, index, 1);
        }
        if let Some(writer) = self.place(place).writer.replace(index) {
            self.connect(writer, index, 1);
        }
    }

    /// Nearly all integer arithmetic sets the flags, so to treat them as one more register would
    /// fix its whole order. It is enough that no other writer comes between a writer and its readers.
    fn order_flags(&mut self, insts: &[Inst]) {
        let (mut last_reader, mut writers_since) = (None, Vec::new());
        for (index, inst) in insts.iter().enumerate() {
            if inst.reads_flags() {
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

    fn order(&mut self) -> Vec<usize> {
        let (count, priorities) = (self.nodes.len(), self.priorities());
        let mut earliest = vec![0; count];
        // Unblocked instructions wait, soonest first, until their inputs are ready.
        let unblocked = (0..count).filter(|&index| self.nodes[index].blockers == 0);
        let mut waiting = BinaryHeap::from_iter(unblocked.map(|index| Reverse((0, index))));
        let (mut ready, mut order, mut cycle) = (BinaryHeap::new(), Vec::with_capacity(count), 0);
        while order.len() < count {
            while let Some(&Reverse((when, index))) = waiting.peek()
                && when <= cycle
            {
                waiting.pop();
                ready.push((priorities[index], Reverse(index)));
            }
            if let Some((_, Reverse(index))) = ready.pop() {
                order.push(index);
                for (then, cycles) in std::mem::take(&mut self.nodes[index].followers) {
                    earliest[then] = earliest[then].max(cycle + cycles);
                    self.nodes[then].blockers -= 1;
                    if self.nodes[then].blockers == 0 {
                        waiting.push(Reverse((earliest[then], then)));
                    }
                }
            }
            cycle += 1;
        }
        order
    }
}
