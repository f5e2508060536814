//! The worklist algorithm, for any monotone data-flow problem.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Cfg;
use crate::support::{Id, Table};

/// A data-flow problem. If `join` and `transfer` are monotone, and a fact can grow only so
/// often, [`solve`] ends with the least solution.
pub trait Analysis<N> {
    type Fact: Clone + PartialEq;
    const DIRECTION: Direction;

    /// The fact that changes nothing when it is joined to another.
    fn bottom(&self) -> Self::Fact;

    /// What holds on entering the graph, or for a backward problem on leaving it.
    fn boundary(&self) -> Self::Fact {
        self.bottom()
    }

    fn join(&self, fact: &mut Self::Fact, other: &Self::Fact);

    /// What holds on the far side of `node`, given what holds on the side that facts come from.
    fn transfer(&self, node: N, fact: &Self::Fact) -> Self::Fact;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

/// What holds at the start and at the end of each node, whichever way the facts flowed.
pub struct Solution<N, Fact> {
    pub at_start: Table<N, Fact>,
    pub at_end: Table<N, Fact>,
}

pub fn solve<N: Id, A: Analysis<N>>(cfg: &Cfg<N>, analysis: &A) -> Solution<N, A::Fact> {
    let is_forward = A::DIRECTION == Direction::Forward;
    let mut order = cfg.reverse_postorder().to_vec();
    let (mut sources, mut sinks) = (&cfg.predecessors, &cfg.successors);
    if !is_forward {
        order.reverse();
        std::mem::swap(&mut sources, &mut sinks);
    }
    let mut ranks = Table::filled(cfg.node_count(), 0);
    for (rank, &node) in order.iter().enumerate() {
        ranks[node] = rank;
    }

    let mut inputs = Table::filled(cfg.node_count(), analysis.bottom());
    let mut outputs = inputs.clone();
    // Nodes are taken in sweeps along the order, so a few sweeps settle nested loops together.
    let mut worklist: BinaryHeap<_> = (0..order.len()).map(|rank| Reverse((0, rank))).collect();
    let mut waiting = Table::filled(cfg.node_count(), true);
    while let Some(Reverse((sweep, rank))) = worklist.pop() {
        let node = order[rank];
        waiting[node] = false;
        let on_boundary = if is_forward { rank == 0 } else { sources.of(node).is_empty() };
        let mut input = if on_boundary { analysis.boundary() } else { analysis.bottom() };
        for &source in sources.of(node) {
            analysis.join(&mut input, &outputs[source]);
        }
        let output = analysis.transfer(node, &input);
        inputs[node] = input;
        if output != outputs[node] {
            outputs[node] = output;
            for &sink in sinks.of(node) {
                if !std::mem::replace(&mut waiting[sink], true) {
                    worklist.push(Reverse((sweep + u32::from(ranks[sink] <= rank), ranks[sink])));
                }
            }
        }
    }
    let (at_start, at_end) = if is_forward { (inputs, outputs) } else { (outputs, inputs) };
    Solution { at_start, at_end }
}
