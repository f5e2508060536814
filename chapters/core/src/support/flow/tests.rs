//! Each analysis against its definition, worked out by searching random graphs.

use super::*;
use crate::middle::ssa::{Label, Var};

struct Edges(Table<Label, Vec<Label>>);

impl Graph for Edges {
    type Node = Label;

    fn node_count(&self) -> usize {
        self.0.len()
    }

    fn successors(&self, node: Label) -> impl Iterator<Item = Label> {
        self.0[node].iter().copied()
    }
}

impl Edges {
    /// The nodes on paths from `start` whose every node is `allowed`.
    fn reach(&self, start: Label, allowed: impl Fn(Label) -> bool) -> Vec<Label> {
        let (mut found, mut stack) = (Vec::new(), vec![start]);
        while let Some(node) = stack.pop() {
            if allowed(node) && !found.contains(&node) {
                found.push(node);
                stack.extend(&self.0[node]);
            }
        }
        found
    }
}

fn random_graphs() -> impl Iterator<Item = Edges> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..1500).map(move |_| {
        let count = rng.u32(1..14);
        let mut successors = || (0..rng.u32(0..4)).map(|_| Label(rng.u32(..count))).collect();
        Edges((0..count).map(|_| successors()).collect())
    })
}

#[test]
fn a_node_dominates_what_is_cut_off_without_it() {
    for graph in random_graphs() {
        let cfg = Cfg::new(&graph);
        let dominators = Dominators::new(&cfg);
        let reachable = graph.reach(Label(0), |_| true);
        for a in graph.0.ids() {
            assert_eq!(cfg.is_reachable(a), reachable.contains(&a));
            let without = graph.reach(Label(0), |node| node != a);
            for b in graph.0.ids() {
                let cut_off = reachable.contains(&b) && !without.contains(&b);
                assert_eq!(dominators.dominates(a, b), cut_off, "{a}, {b} in {:?}", graph.0);
            }
        }
    }
}

#[test]
fn a_loop_holds_what_reaches_its_back_edges() {
    for graph in random_graphs() {
        let cfg = Cfg::new(&graph);
        let dominators = Dominators::new(&cfg);
        let loops = Loops::new(&cfg, &dominators);
        for (position, &node) in loops.order().iter().enumerate() {
            let mut depth = 0;
            for header in graph.0.ids() {
                let is_latch =
                    |from| graph.0[from].contains(&header) && dominators.dominates(header, from);
                let onwards = graph.reach(node, |next| node == header || next != header);
                let inside = onwards.into_iter().any(is_latch);
                let found = loops.headed_by(header).is_some_and(|id| loops.contains(id, node));
                assert_eq!(found, inside, "{node} under {header} in {:?}", graph.0);
                depth += u32::from(inside);
            }
            assert_eq!(loops.depth(node), depth);
            let parent = dominators.parent(node);
            assert!(parent.is_none_or(|parent| loops.order()[..position].contains(&parent)));
        }
    }
}

#[test]
fn a_variable_is_live_where_a_read_can_come_before_a_write() {
    let mut rng = fastrand::Rng::with_seed(2);
    for graph in random_graphs() {
        let read = graph.0.map(|_| Var(rng.u32(..5)));
        let written = graph.0.map(|_| Var(rng.u32(..5)));
        let cfg = Cfg::new(&graph);
        let liveness = Liveness::new(&cfg, 5, |node, accesses| {
            accesses.read(read[node]);
            accesses.write(written[node]);
        });
        for &node in cfg.reverse_postorder() {
            let is_live = |&var: &Var| {
                let onwards = graph.reach(node, |next| written[next] != var || read[next] == var);
                onwards.iter().any(|&next| read[next] == var)
            };
            assert_eq!(liveness.live_in(node), Vec::from_iter((0..5).map(Var).filter(is_live)));
        }
    }
}

#[test]
fn the_solver_finds_dominators_as_a_forward_problem() {
    struct Dominance;
    impl Analysis<Label> for Dominance {
        type Fact = u32;
        const DIRECTION: Direction = Direction::Forward;

        fn bottom(&self) -> u32 {
            u32::MAX
        }
        fn boundary(&self) -> u32 {
            0
        }
        fn join(&self, fact: &mut u32, other: &u32) {
            *fact &= other;
        }
        fn transfer(&self, node: Label, fact: &u32) -> u32 {
            fact | 1 << node.0
        }
    }
    for graph in random_graphs() {
        let cfg = Cfg::new(&graph);
        let (dominators, solution) = (Dominators::new(&cfg), solve(&cfg, &Dominance));
        for &node in cfg.reverse_postorder() {
            let above = graph.0.ids().filter(|&above| dominators.dominates(above, node));
            assert_eq!(solution.at_end[node], above.map(|above| 1 << above.0).sum());
        }
    }
}
