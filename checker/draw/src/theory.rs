//! Automata and trees as graphs.

use phasebook_core::support::Id;
use phasebook_core::theory::{Grammar, Nfa, Regex, State, Tree};

use crate::graph::{Direction, Graph, Shape};

/// Node `n` is the state `n`. Accepting states show their tokens if any is not 0.
pub fn automaton(nfa: &Nfa, name: impl Fn(State) -> String) -> Graph {
    let mut graph = Graph { start: Some(nfa.start.index()), ..Graph::new(Direction::Right) };
    let has_tokens = nfa.states.values().any(|state| state.accept.is_some_and(|token| token.0 > 0));
    for (id, state) in nfa.states.iter() {
        let from = match state.accept {
            Some(token) if has_tokens => {
                graph.node(format!("{}\n#{token}", name(id)), Shape::DoubleCircle)
            }
            Some(_) => graph.node(name(id), Shape::DoubleCircle),
            None => graph.node(name(id), Shape::Circle),
        };
        state.epsilon.iter().for_each(|to| graph.edge(from, to.index(), "ε"));
        state.edges.iter().for_each(|(bytes, to)| graph.edge(from, to.index(), bytes));
    }
    graph
}

pub fn regex(regex: &Regex) -> Graph {
    forest(vec![regex], |regex| (regex.label(), regex.parts().iter().collect()))
}

pub fn derivation(grammar: &Grammar, trees: &[Tree]) -> Graph {
    forest(trees.iter().map(Some).collect(), |tree| {
        let Some(tree) = tree else { return ("ε".into(), Vec::new()) };
        let children = match tree {
            Tree::Leaf(_) => Vec::new(),
            Tree::Node(_, children) if children.is_empty() => vec![None],
            Tree::Node(_, children) => children.iter().map(Some).collect(),
        };
        (grammar.name(tree.symbol(grammar)).into(), children)
    })
}

/// Draws trees of any type, given each node's label and children.
pub fn forest<T>(roots: Vec<T>, open: impl Fn(T) -> (String, Vec<T>)) -> Graph {
    let mut graph = Graph::new(Direction::Tree);
    let mut pending: Vec<_> = roots.into_iter().rev().map(|root| (None, root)).collect();
    while let Some((parent, tree)) = pending.pop() {
        let (label, children) = open(tree);
        let node = graph.node(label, Shape::Plain);
        if let Some(parent) = parent {
            graph.edge(parent, node, "");
        }
        pending.extend(children.into_iter().rev().map(|child| (Some(node), child)));
    }
    graph
}
