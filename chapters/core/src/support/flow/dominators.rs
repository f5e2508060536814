//! The dominator tree, by the Semi-NCA algorithm (Georgiadis, 2005).
//!
//! The textbook's iteration is shorter, but takes quadratic time on a long `else if` chain.

use super::{Cfg, Lists};
use crate::support::{Id, Table};

/// Node `a` dominates node `b` if every path from the entry to `b` passes through `a`.
/// Unreachable nodes are not in the tree: they neither dominate nor are dominated.
pub struct Dominators<N> {
    parents: Table<N, Option<N>>,
    children: Lists<N>,
    preorder: Vec<N>,
    /// Where a node's subtree starts in `preorder`, and its size.
    subtrees: Table<N, (u32, u32)>,
}

impl<N: Id> Dominators<N> {
    pub fn new(cfg: &Cfg<N>) -> Self {
        let parents = immediate_dominators(cfg);
        let order = cfg.reverse_postorder();
        let tree_edges = order.iter().filter_map(|&node| Some((parents[node]?, node)));
        let children = Lists::new(cfg.node_count(), tree_edges);

        let mut subtrees = Table::filled(cfg.node_count(), (u32::MAX, 0));
        let mut preorder = Vec::with_capacity(order.len());
        let mut stack = vec![order[0]];
        while let Some(node) = stack.pop() {
            subtrees[node] = (preorder.len() as u32, 1);
            preorder.push(node);
            stack.extend(children.of(node).iter().rev());
        }
        for &node in order.iter().rev() {
            if let Some(parent) = parents[node] {
                subtrees[parent].1 += subtrees[node].1;
            }
        }
        Dominators { parents, children, preorder, subtrees }
    }

    /// Takes constant time. A node dominates itself.
    pub fn dominates(&self, a: N, b: N) -> bool {
        let (start, size) = self.subtrees[a];
        (start..start + size).contains(&self.subtrees[b].0)
    }

    /// The immediate dominator. The entry has none.
    pub fn parent(&self, node: N) -> Option<N> {
        self.parents[node]
    }

    /// The nodes whose immediate dominator this is, in reverse postorder.
    pub fn children(&self, node: N) -> &[N] {
        self.children.of(node)
    }

    /// The reachable nodes, each followed at once by all that it dominates.
    pub fn preorder(&self) -> &[N] {
        &self.preorder
    }
}

/// Inside, a node goes by its number in the depth-first search.
fn immediate_dominators<N: Id>(cfg: &Cfg<N>) -> Table<N, Option<N>> {
    let mut numbers = Table::filled(cfg.node_count(), 0);
    for (number, &(node, _)) in cfg.search.iter().enumerate() {
        numbers[node] = number;
    }
    let mut idom: Vec<usize> = cfg.search.iter().map(|&(_, from)| numbers[from]).collect();
    let mut semi: Vec<usize> = (0..idom.len()).collect();
    let mut forest = Forest { ancestor: idom.clone(), least: semi.clone(), path: Vec::new() };
    for node in (1..idom.len()).rev() {
        for &predecessor in cfg.predecessors(cfg.search[node].0) {
            semi[node] = semi[node].min(forest.least_above(numbers[predecessor], node));
        }
        forest.least[node] = semi[node];
    }

    let mut parents = Table::filled(cfg.node_count(), None);
    for node in 1..idom.len() {
        while idom[node] > semi[node] {
            idom[node] = idom[idom[node]];
        }
        parents[cfg.search[node].0] = Some(cfg.search[idom[node]].0);
    }
    parents
}

/// The search tree, with paths compressed as they are walked.
struct Forest {
    ancestor: Vec<usize>,
    /// The least semidominator from a node up to, but without, its `ancestor`.
    least: Vec<usize>,
    path: Vec<usize>,
}

impl Forest {
    /// The least semidominator among `start` and those of its ancestors that are above `bound`.
    fn least_above(&mut self, start: usize, bound: usize) -> usize {
        let mut node = start;
        while self.ancestor[node] > bound {
            self.path.push(node);
            node = self.ancestor[node];
        }
        while let Some(below) = self.path.pop() {
            self.least[below] = self.least[below].min(self.least[node]);
            self.ancestor[below] = self.ancestor[node];
            node = below;
        }
        self.least[start]
    }
}
