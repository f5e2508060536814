//! Strongly connected components, by Tarjan's depth-first search, in time linear in the graph.
//!
//! A node stays *open* until its component is complete. A node that leads to no open node found
//! before it is the first of a component, whose other members are the nodes opened since. The
//! search keeps a stack of its own, as a path can be as long as a grammar.

use crate::support::{Id, Table};

/// The largest groups of nodes that all lead to each other, given each node's successors. A node
/// on no cycle is a group by itself. Each group is sorted, and comes after all that it leads to.
///
/// ```
/// use phasebook_core::theory::{State, components};
///
/// let edges = vec![vec![State(1)], vec![State(0), State(2)], vec![]];
/// assert_eq!(components(&edges.into()), [vec![State(2)], vec![State(0), State(1)]]);
/// ```
pub fn components<I: Id>(edges: &Table<I, Vec<I>>) -> Vec<Vec<I>> {
    let low = edges.map(|_| None);
    let mut search = Search { edges, low, open: Vec::new(), path: Vec::new(), found: Vec::new() };
    for root in edges.ids() {
        if search.low[root].is_none() {
            search.run(root);
        }
    }
    search.found
}

/// As a node's `low`, it says that its component is complete.
const CLOSED: usize = usize::MAX;

struct Search<'a, I> {
    edges: &'a Table<I, Vec<I>>,
    /// For each node that has been entered, the lowest place in `open` that it is known to lead to.
    low: Table<I, Option<usize>>,
    open: Vec<I>,
    path: Vec<Visit<'a, I>>,
    found: Vec<Vec<I>>,
}

struct Visit<'a, I> {
    node: I,
    /// Where the node is in `open`.
    place: usize,
    /// The successors that are still to be looked at.
    rest: &'a [I],
}

impl<I: Id> Search<'_, I> {
    fn run(&mut self, root: I) {
        self.enter(root);
        while let Some(visit) = self.path.last_mut() {
            match *visit.rest {
                [] => self.leave(),
                // The edge is looked at again when the search comes back.
                [next, ..] if self.low[next].is_none() => self.enter(next),
                [next, ..] => {
                    self.low[visit.node] = self.low[visit.node].min(self.low[next]);
                    visit.rest = &visit.rest[1..];
                }
            }
        }
    }

    fn enter(&mut self, node: I) {
        let place = self.open.len();
        self.low[node] = Some(place);
        self.open.push(node);
        self.path.push(Visit { node, place, rest: &self.edges[node] });
    }

    fn leave(&mut self) {
        let Visit { node, place, .. } = self.path.pop().expect("a node has been entered");
        if self.low[node] == Some(place) {
            let mut members = Vec::from_iter(self.open.drain(place..));
            members.sort_unstable();
            for &member in &members {
                self.low[member] = Some(CLOSED);
            }
            self.found.push(members);
        }
    }
}
