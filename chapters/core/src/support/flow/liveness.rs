//! Liveness: which variables may still be read before they are next written.
//!
//! The sets are sorted vectors, so the cost follows how much is live. Bit sets would cost the
//! number of nodes times the number of variables, which is quadratic in a long function.

use super::{Analysis, Cfg, Direction, Lists, Solution, solve};
use crate::support::{Id, Table};

/// The variables that are live at the start and end of each node.
pub struct Liveness<N, V>(Solution<N, Vec<V>>);

impl<N: Id, V: Id> Liveness<N, V> {
    /// `describe` reports a node's reads and writes in the order in which they happen.
    pub fn new(
        cfg: &Cfg<N>,
        variable_count: usize,
        mut describe: impl FnMut(N, &mut Accesses<N, V>),
    ) -> Self {
        let mut accesses = Accesses {
            node: N::new(0),
            last_seen_in: Table::filled(variable_count, None),
            read_first: Vec::new(),
            written_first: Vec::new(),
        };
        for &node in cfg.reverse_postorder() {
            accesses.node = node;
            describe(node, &mut accesses);
        }
        let by_node = |mut pairs: Vec<(N, V)>| {
            pairs.sort_unstable_by_key(|&(_, variable)| variable);
            Lists::new(cfg.node_count(), pairs.iter().copied())
        };
        let problem = Problem {
            read_first: by_node(accesses.read_first),
            written_first: by_node(accesses.written_first),
        };
        Liveness(solve(cfg, &problem))
    }

    /// In increasing order.
    pub fn live_in(&self, node: N) -> &[V] {
        &self.0.at_start[node]
    }

    /// In increasing order.
    pub fn live_out(&self, node: N) -> &[V] {
        &self.0.at_end[node]
    }
}

/// Takes note of what a node does. Only its first access to each variable matters.
pub struct Accesses<N, V> {
    node: N,
    last_seen_in: Table<V, Option<N>>,
    read_first: Vec<(N, V)>,
    written_first: Vec<(N, V)>,
}

impl<N: Id, V: Id> Accesses<N, V> {
    pub fn read(&mut self, variable: V) {
        if self.is_first(variable) {
            self.read_first.push((self.node, variable));
        }
    }

    pub fn write(&mut self, variable: V) {
        if self.is_first(variable) {
            self.written_first.push((self.node, variable));
        }
    }

    fn is_first(&mut self, variable: V) -> bool {
        self.last_seen_in[variable].replace(self.node) != Some(self.node)
    }
}

struct Problem<N, V> {
    read_first: Lists<N, V>,
    written_first: Lists<N, V>,
}

impl<N: Id, V: Id> Analysis<N> for Problem<N, V> {
    type Fact = Vec<V>;
    const DIRECTION: Direction = Direction::Backward;

    fn bottom(&self) -> Vec<V> {
        Vec::new()
    }

    fn join(&self, live: &mut Vec<V>, other: &Vec<V>) {
        *live = union(live.iter().copied(), other);
    }

    fn transfer(&self, node: N, live_out: &Vec<V>) -> Vec<V> {
        let written = self.written_first.of(node);
        let kept = live_out.iter().copied().filter(|live| written.binary_search(live).is_err());
        union(kept, self.read_first.of(node))
    }
}

/// Merges two sorted sets.
fn union<V: Id>(left: impl Iterator<Item = V>, mut right: &[V]) -> Vec<V> {
    let mut merged = Vec::with_capacity(left.size_hint().1.unwrap_or(0) + right.len());
    for variable in left {
        while let [first, rest @ ..] = right
            && *first <= variable
        {
            if *first < variable {
                merged.push(*first);
            }
            right = rest;
        }
        merged.push(variable);
    }
    merged.extend(right);
    merged
}
