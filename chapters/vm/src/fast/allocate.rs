//! Register allocation for a machine with any number of registers.
//!
//! Nothing is ever spilled, so this is coalescing, hottest edge first, and then a linear scan.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use phasebook_core::middle::bytecode::Register;
use phasebook_core::prim::Scalar;
use phasebook_core::support::Table;

use super::ranges::{Ranges, Timeline};
use super::{Selected, Source, register_of};

pub(super) struct Allocation {
    /// The machine's register for each selected one.
    pub assigned: Table<Register, Register>,
    pub types: Table<Register, Scalar>,
}

pub(super) fn allocate(source: &Source, selected: &Selected) -> Allocation {
    let timeline = Timeline::new(source, selected);
    let leaders = coalesce(source, &timeline);
    let mut hulls = timeline.hulls;
    for (register, &leader) in leaders.iter() {
        let (own, shared) = (&hulls[register], &hulls[leader]);
        hulls[leader] = own.start.min(shared.start)..own.end.max(shared.end);
    }
    let mut in_order: Vec<Register> = leaders.ids().filter(|&id| leaders[id] == id).collect();
    in_order.retain(|&leader| !hulls[leader].is_empty());
    // The function's parameters start first, so they get the first registers, as they must.
    in_order.sort_unstable_by_key(|&leader| hulls[leader].start);

    let mut assigned = leaders.clone();
    let mut types = Table::new();
    // For each type, its registers with the position from which each is free.
    let mut pools = [BinaryHeap::new(), BinaryHeap::new()];
    for leader in in_order {
        let (hull, scalar) = (&hulls[leader], selected.types[leader]);
        let pool = &mut pools[scalar as usize];
        assigned[leader] = match pool.peek() {
            Some(&Reverse((free_from, register))) if free_from <= hull.start => {
                pool.pop();
                register
            }
            _ => types.push(scalar),
        };
        pool.push(Reverse((hull.end, assigned[leader])));
    }
    Allocation { assigned: leaders.map(|&leader| assigned[leader]), types }
}

/// Groups parameters with their arguments wherever they are never live at once. Returns the
/// register that leads each one's group.
fn coalesce(source: &Source, timeline: &Timeline) -> Table<Register, Register> {
    let moves = moves_hottest_first(source);
    let mut leaders: Table<Register, Register> = timeline.hulls.ids().collect();
    if moves.is_empty() {
        return leaders;
    }
    let mut is_moved = leaders.map(|_| false);
    moves.iter().flatten().for_each(|&register| is_moved[register] = true);
    let mut ranges = timeline.ranges(&is_moved);
    for pair in moves {
        let mut groups = pair.map(|register| leader_of(register, &mut leaders));
        groups.sort_by_key(|&leader| ranges[leader].len());
        let [small, large] = groups;
        if small != large && !overlap(&ranges[small], &ranges[large]) {
            let moved = std::mem::take(&mut ranges[small]);
            ranges[large].extend(moved);
            leaders[small] = large;
        }
    }
    leaders.ids().map(|register| leader_of(register, &mut leaders)).collect()
}

/// Each parameter with each register that is passed to it.
fn moves_hottest_first(Source { function, loops, .. }: &Source) -> Vec<[Register; 2]> {
    let mut moves = Vec::new();
    for (label, block) in function.blocks.iter() {
        for edge in block.exit.edges() {
            let depth = loops.depth(label).min(loops.depth(edge.target));
            for (param, arg) in function.arguments_of(edge) {
                moves.extend(arg.var().map(|arg| (depth, [param, arg].map(register_of))));
            }
        }
    }
    moves.sort_by_key(|&(depth, _)| Reverse(depth));
    moves.into_iter().map(|(_, pair)| pair).collect()
}

fn leader_of(mut register: Register, leaders: &mut Table<Register, Register>) -> Register {
    while leaders[register] != register {
        leaders[register] = leaders[leaders[register]];
        register = leaders[register];
    }
    register
}

fn overlap(few: &Ranges, many: &Ranges) -> bool {
    few.iter().any(|(start, end)| many.range(..end).next_back().is_some_and(|(_, to)| to > start))
}
