//! Where in the laid-out code each register holds a value.

use std::collections::BTreeMap;
use std::ops::Range;

use phasebook_core::middle::bytecode::Register;
use phasebook_core::middle::ssa::{ENTRY, Label, Operand};
use phasebook_core::support::Table;
use phasebook_core::support::flow::Liveness;

use super::{Selected, Source, register_of};

/// A register that lives across more blocks than this is taken to be live in all of them. Exact
/// liveness for many such registers would take quadratic time.
const MAX_EXACT_BLOCKS: usize = 200;

/// Each parameter list, read and write in the layout has a position of its own.
pub(super) type Position = u32;

/// Disjoint ranges of positions: each start, with its end.
pub(super) type Ranges = BTreeMap<Position, Position>;

#[derive(Clone, Copy)]
enum Access {
    Read(Register),
    Write(Register),
}

pub(super) struct Timeline<'a> {
    source: &'a Source<'a>,
    /// A position is an index into this.
    accesses: Vec<Access>,
    blocks: Table<Label, Range<Position>>,
    /// From each register's write to past the last place where it may be live. Empty if unused.
    pub hulls: Table<Register, Range<Position>>,
}

impl<'a> Timeline<'a> {
    pub fn new(source: &'a Source, selected: &Selected) -> Self {
        let mut accesses = Vec::new();
        let mut blocks = source.function.blocks.map(|_| 0..0);
        for &label in source.loops.order() {
            let (block, start) = (&source.function.blocks[label], accesses.len() as Position);
            let params = block.params.iter().copied().map(register_of);
            // Parameters are written together, so each must outlast the writing of the others.
            accesses.extend(params.clone().map(Access::Write).chain(params.map(Access::Read)));
            for instruction in &selected.code[label] {
                accesses.extend(instruction.reads().map(Access::Read));
                accesses.extend(instruction.writes().map(Access::Write));
            }
            let args = block.exit.edges().flat_map(|edge| &edge.args).copied();
            accesses.extend(args.filter_map(Operand::var).map(register_of).map(Access::Read));
            blocks[label] = start..accesses.len() as Position;
        }
        let hulls = selected.types.map(|_| 0..0);
        let mut timeline = Timeline { source, accesses, blocks, hulls };
        timeline.find_hulls();
        timeline
    }

    /// A value from outside a loop that is read inside it is needed until the loop's end.
    fn find_hulls(&mut self) {
        let loops = &self.source.loops;
        let has_only_loops = self.every_cycle_is_a_loop();
        let mut hulls = std::mem::take(&mut self.hulls);
        let mut homes = hulls.map(|_| ENTRY);
        for &label in loops.order() {
            for (position, access) in self.accesses_in(label) {
                match access {
                    Access::Write(register) => {
                        homes[register] = label;
                        hulls[register] = position..position + 1;
                    }
                    Access::Read(register) => {
                        let home = homes[register];
                        let entered =
                            loops.around(label).take_while(|&id| !loops.contains(id, home));
                        let end = match entered.last().and_then(|id| loops.nodes(id).last()) {
                            _ if !has_only_loops => self.accesses.len() as Position,
                            Some(&last) => self.blocks[last].end,
                            None => position + 1,
                        };
                        hulls[register].end = hulls[register].end.max(end);
                    }
                }
            }
        }
        self.hulls = hulls;
    }

    /// False if some cycle has two ways in, which no source program and none of our passes makes.
    fn every_cycle_is_a_loop(&self) -> bool {
        let Source { cfg, dominators, loops, .. } = self.source;
        let mut is_placed = self.blocks.map(|_| false);
        loops.order().iter().all(|&from| {
            is_placed[from] = true;
            cfg.successors(from).iter().all(|&to| !is_placed[to] || dominators.dominates(to, from))
        })
    }

    /// The ranges of the wanted registers. Unlike a hull, they leave out the blocks in between
    /// where a register is dead, such as the other arm of an `if`.
    pub fn ranges(&self, is_wanted: &Table<Register, bool>) -> Table<Register, Ranges> {
        let order = self.source.loops.order();
        let block_at = |position| order.partition_point(|&at| self.blocks[at].end <= position);
        let mut is_exact = is_wanted.clone();
        for (register, hull) in self.hulls.iter().filter(|&(register, _)| is_wanted[register]) {
            is_exact[register] = block_at(hull.end) - block_at(hull.start) <= MAX_EXACT_BLOCKS;
        }
        let liveness = self.liveness(&is_exact);

        let mut ranges = self.hulls.map(|_| Ranges::new());
        for (register, hull) in self.hulls.iter() {
            if is_wanted[register] && !is_exact[register] {
                ranges[register].insert(hull.start, hull.end);
            }
        }
        for &label in order.iter().filter(|&&label| !self.blocks[label].is_empty()) {
            let Range { start, end } = self.blocks[label];
            liveness.live_in(label).iter().for_each(|&live| open(&mut ranges[live], start));
            for (position, access) in self.accesses_in(label) {
                let (Access::Read(register) | Access::Write(register)) = access;
                if is_exact[register] {
                    if let Access::Write(_) = access {
                        open(&mut ranges[register], position);
                    }
                    extend(&mut ranges[register], position + 1);
                }
            }
            liveness.live_out(label).iter().for_each(|&live| extend(&mut ranges[live], end));
        }
        ranges
    }

    fn liveness(&self, is_tracked: &Table<Register, bool>) -> Liveness<Label, Register> {
        Liveness::new(&self.source.cfg, is_tracked.len(), |label, accesses| {
            for (_, access) in self.accesses_in(label) {
                match access {
                    Access::Read(register) if is_tracked[register] => accesses.read(register),
                    Access::Write(register) if is_tracked[register] => accesses.write(register),
                    _ => {}
                }
            }
        })
    }

    fn accesses_in(&self, label: Label) -> impl Iterator<Item = (Position, Access)> {
        self.blocks[label].clone().map(|position| (position, self.accesses[position as usize]))
    }
}

/// Starts a range, unless the last one ends just here and can go on instead.
fn open(ranges: &mut Ranges, start: Position) {
    if ranges.last_key_value().is_none_or(|(_, &end)| end < start) {
        ranges.insert(start, start);
    }
}

fn extend(ranges: &mut Ranges, end: Position) {
    *ranges.last_entry().expect("a range is open").get_mut() = end;
}
