//! Natural loops and their nesting, found from the inside out in near-linear time.

use std::ops::Range;

use super::{Cfg, Dominators, Lists};
use crate::support::{Id, Table, define_id};

define_id! {
    /// A loop. An inner loop has a smaller id than the loops around it.
    LoopId, "loop"
}

/// A back edge goes to a node that dominates its source. That node is the *header* of a loop,
/// which holds every node that can reach one of its back edges without passing through it.
pub struct Loops<N> {
    loops: Table<LoopId, Loop<N>>,
    innermost: Table<N, Option<LoopId>>,
    order: Vec<N>,
    positions: Table<N, usize>,
}

struct Loop<N> {
    header: N,
    parent: Option<LoopId>,
    depth: u32,
    /// Its nodes' place in `order`.
    span: Range<usize>,
}

impl<N: Id> Loops<N> {
    pub fn new(cfg: &Cfg<N>, dominators: &Dominators<N>) -> Self {
        let mut loops = Loops {
            loops: Table::new(),
            innermost: Table::filled(cfg.node_count(), None),
            order: Vec::with_capacity(cfg.node_count()),
            positions: Table::filled(cfg.node_count(), usize::MAX),
        };
        loops.discover(cfg, dominators);
        loops.arrange(cfg);
        loops
    }

    /// Every loop, inner ones first.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = LoopId> + ExactSizeIterator + use<N> {
        self.loops.ids()
    }

    pub fn header(&self, id: LoopId) -> N {
        self.loops[id].header
    }

    /// The loop directly around this one.
    pub fn parent(&self, id: LoopId) -> Option<LoopId> {
        self.loops[id].parent
    }

    /// The loop's nodes, those of inner loops included, as they come in [`order`](Self::order).
    pub fn nodes(&self, id: LoopId) -> &[N] {
        &self.order[self.loops[id].span.clone()]
    }

    /// Takes constant time.
    pub fn contains(&self, id: LoopId, node: N) -> bool {
        self.loops[id].span.contains(&self.positions[node])
    }

    pub fn innermost(&self, node: N) -> Option<LoopId> {
        self.innermost[node]
    }

    /// The loops that the node is in, from the inside out.
    pub fn around(&self, node: N) -> impl Iterator<Item = LoopId> {
        std::iter::successors(self.innermost[node], |&id| self.parent(id))
    }

    /// The loop whose header this node is.
    pub fn headed_by(&self, node: N) -> Option<LoopId> {
        self.innermost[node].filter(|&id| self.header(id) == node)
    }

    /// How many loops the node is in.
    pub fn depth(&self, node: N) -> u32 {
        self.innermost[node].map_or(0, |id| self.loops[id].depth)
    }

    /// The reachable nodes in reverse postorder, but with each loop's nodes together, header
    /// first: a good order to lay code out in.
    pub fn order(&self) -> &[N] {
        &self.order
    }

    /// Walks backwards from each header's back edges, hopping over the loops found before.
    fn discover(&mut self, cfg: &Cfg<N>, dominators: &Dominators<N>) {
        // A union-find forest, in which the root is the outermost loop so far.
        let mut around: Table<LoopId, LoopId> = Table::new();
        let mut stack: Vec<N> = Vec::new();
        for &header in cfg.reverse_postorder().iter().rev() {
            let predecessors = cfg.predecessors(header).iter();
            stack.extend(predecessors.filter(|&&from| dominators.dominates(header, from)));
            if stack.is_empty() {
                continue;
            }
            let id = self.loops.push(Loop { header, parent: None, depth: 0, span: 0..0 });
            around.push(id);
            self.innermost[header] = Some(id);
            while let Some(node) = stack.pop() {
                let Some(mut inner) = self.innermost[node] else {
                    self.innermost[node] = Some(id);
                    stack.extend(cfg.predecessors(node));
                    continue;
                };
                while around[inner] != inner {
                    inner = std::mem::replace(&mut around[inner], id);
                }
                if inner != id {
                    around[inner] = id;
                    self.loops[inner].parent = Some(id);
                    stack.extend(cfg.predecessors(self.header(inner)));
                }
            }
        }
    }

    /// Fills in `order`, and each loop's depth and span.
    fn arrange(&mut self, cfg: &Cfg<N>) {
        // A header stands for its whole loop among the members of the loop around it.
        let outside = self.loops.next_id();
        let owner = |node| self.headed_by(node).map_or(self.innermost[node], |id| self.parent(id));
        let nodes = cfg.reverse_postorder().iter();
        let members = nodes.map(|&node| (owner(node).unwrap_or(outside), node));
        let members = Lists::new(self.loops.len() + 1, members);

        let mut open = vec![(outside, members.of(outside).iter())];
        while let Some((id, rest)) = open.last_mut() {
            let position = self.order.len();
            let Some(&node) = rest.next() else {
                if *id != outside {
                    self.loops[*id].span.end = position;
                }
                open.pop();
                continue;
            };
            self.positions[node] = position;
            self.order.push(node);
            if let Some(inner) = self.headed_by(node) {
                self.loops[inner].span.start = position;
                self.loops[inner].depth = open.len() as u32;
                open.push((inner, members.of(inner).iter()));
            }
        }
    }
}
