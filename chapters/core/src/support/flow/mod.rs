//! Analyses of control-flow graphs, for any representation that implements [`Graph`].
//!
//! Each is a snapshot: after changing a graph's edges, compute it again. None recurses, so a
//! graph may be as deep as it likes.
//!
//! ```
//! use phasebook_core::middle::ssa::{Label, Program};
//! use phasebook_core::support::flow::{Cfg, Dominators, Loops};
//!
//! let program: Program = "
//!     pub fn @top.level() -> int {
//!     b0: jump b1(3)
//!     b1(v0: int): branch v0, b2, b3
//!     b2: v1: int = isub v0, 1
//!         jump b1(v1)
//!     b3: return v0
//!     }"
//! .parse()?;
//! let cfg = Cfg::new(&program.functions[program.main()]);
//! assert_eq!(cfg.predecessors(Label(1)), [Label(0), Label(2)]);
//!
//! let dominators = Dominators::new(&cfg);
//! assert_eq!(dominators.parent(Label(3)), Some(Label(1)));
//!
//! let loops = Loops::new(&cfg, &dominators);
//! let only = loops.innermost(Label(2)).unwrap();
//! assert_eq!(loops.nodes(only), [Label(1), Label(2)]);
//! # Ok::<(), phasebook_core::text::ReadError>(())
//! ```

mod dominators;
mod liveness;
mod loops;
mod solver;
#[cfg(test)]
mod tests;

pub use dominators::Dominators;
pub use liveness::{Accesses, Liveness};
pub use loops::{LoopId, Loops};
pub use solver::{Analysis, Direction, Solution, solve};

use super::{Id, Table};

/// A directed graph whose nodes count up from 0. Node 0 exists, and is the entry.
pub trait Graph {
    type Node: Id;

    fn node_count(&self) -> usize;
    fn successors(&self, node: Self::Node) -> impl Iterator<Item = Self::Node>;
}

/// The edges of a graph in both directions, and the order to visit it in. Nodes that the entry
/// does not reach are in no order, and are nobody's predecessor.
pub struct Cfg<N> {
    successors: Lists<N>,
    predecessors: Lists<N>,
    /// The reachable nodes as a depth-first search meets them, each with the node it came from.
    search: Vec<(N, N)>,
    reverse_postorder: Vec<N>,
    reachable: Table<N, bool>,
}

impl<N: Id> Cfg<N> {
    pub fn new(graph: &impl Graph<Node = N>) -> Self {
        let count = graph.node_count();
        let mut edges = Vec::with_capacity(2 * count);
        for from in (0..count).map(N::new) {
            edges.extend(graph.successors(from).map(|to| (from, to)));
        }
        let successors = Lists::new(count, edges.iter().copied());

        let entry = N::new(0);
        let mut reachable = Table::filled(count, false);
        let (mut search, mut order) = (Vec::with_capacity(count), Vec::with_capacity(count));
        reachable[entry] = true;
        search.push((entry, entry));
        let mut path = Vec::with_capacity(count);
        path.push((entry, successors.of(entry).iter()));
        while let Some((node, untried)) = path.last_mut() {
            // Last successor first, so that the first comes first once the order is reversed.
            if let Some(&next) = untried.rfind(|&&next| !reachable[next]) {
                reachable[next] = true;
                search.push((next, *node));
                path.push((next, successors.of(next).iter()));
            } else {
                order.push(*node);
                path.pop();
            }
        }
        order.reverse();

        edges.retain(|&(from, _)| reachable[from]);
        let predecessors = Lists::new(count, edges.iter().map(|&(from, to)| (to, from)));
        Cfg { successors, predecessors, search, reverse_postorder: order, reachable }
    }

    pub fn node_count(&self) -> usize {
        self.reachable.len()
    }

    pub fn successors(&self, node: N) -> &[N] {
        self.successors.of(node)
    }

    /// In increasing order, once per edge: a node with two edges to this one is listed twice.
    pub fn predecessors(&self, node: N) -> &[N] {
        self.predecessors.of(node)
    }

    /// The reachable nodes, each before its successors except along an edge that closes a cycle.
    /// So a node comes after all that dominate it, and in SSA form a use after its definition.
    pub fn reverse_postorder(&self) -> &[N] {
        &self.reverse_postorder
    }

    pub fn is_reachable(&self, node: N) -> bool {
        self.reachable[node]
    }
}

/// A list of `T` for each id, all in one vector.
///
/// ```
/// use phasebook_core::middle::ssa::Var;
/// use phasebook_core::support::flow::Lists;
///
/// let users = Lists::new(2, [(Var(1), 'a'), (Var(0), 'b'), (Var(1), 'c')].into_iter());
/// assert_eq!(users.of(Var(1)), ['a', 'c']);
/// ```
pub struct Lists<I, T = I> {
    starts: Vec<u32>,
    items: Vec<T>,
    id: std::marker::PhantomData<fn(I)>,
}

impl<I: Id, T: Copy> Lists<I, T> {
    /// Groups the pairs by their ids, which are below `bound`. A list keeps the order given.
    pub fn new(bound: usize, pairs: impl Iterator<Item = (I, T)> + Clone) -> Self {
        // A counting sort. Counts go two places up: summing and filling each move them down one.
        let mut starts = vec![0_u32; bound + 2];
        let mut items = Vec::with_capacity(pairs.size_hint().1.unwrap_or(bound));
        pairs.clone().for_each(|(id, item)| {
            starts[id.index() + 2] += 1;
            items.push(item);
        });
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        pairs.for_each(|(id, item)| {
            let next = &mut starts[id.index() + 1];
            items[*next as usize] = item;
            *next += 1;
        });
        Lists { starts, items, id: std::marker::PhantomData }
    }

    pub fn of(&self, id: I) -> &[T] {
        &self.items[self.starts[id.index()] as usize..self.starts[id.index() + 1] as usize]
    }
}
