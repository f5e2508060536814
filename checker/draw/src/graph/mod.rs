//! Graphs, as SVG, TikZ and DOT: automata, trees and control-flow graphs.

mod layout;
mod svg;
mod tikz;

use crate::escape;

/// A graph with more nodes and edges than this is not laid out. DOT has no limit.
pub const MAX_DRAWN_PARTS: usize = 400;

/// ```
/// use phasebook_draw::graph::{Direction, Graph, Shape};
///
/// let mut graph = Graph::new(Direction::Down);
/// let entry = graph.node("b0:\n  jump b1", Shape::Box);
/// let exit = graph.node("b1:\n  return", Shape::Box);
/// graph.edge(entry, exit, "");
/// assert!(graph.svg().unwrap().starts_with("<svg"));
/// assert!(graph.dot().contains("n0 -> n1"));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Graph {
    pub direction: Direction,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// The node that an arrow from nowhere points to.
    pub start: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Right,
    Down,
    /// Downwards, without arrowheads. Children keep the order of their edges.
    Tree,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub label: String,
    pub shape: Shape,
    /// Whether to draw the eye to it.
    pub is_marked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Circle,
    DoubleCircle,
    /// Its lines are aligned on the left.
    Box,
    /// Text alone.
    Plain,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub label: String,
}

impl Graph {
    pub fn new(direction: Direction) -> Graph {
        Graph { direction, nodes: Vec::new(), edges: Vec::new(), start: None }
    }

    /// Returns the new node's index.
    pub fn node(&mut self, label: impl ToString, shape: Shape) -> usize {
        self.nodes.push(Node { label: label.to_string(), shape, is_marked: false });
        self.nodes.len() - 1
    }

    pub fn edge(&mut self, from: usize, to: usize, label: impl ToString) {
        self.edges.push(Edge { from, to, label: label.to_string() });
    }

    /// One line of SVG in the colour of the text around it. It has no ids, so a page can hold many.
    /// `None` if the graph is past [`MAX_DRAWN_PARTS`].
    pub fn svg(&self) -> Option<String> {
        Some(svg::render(self, &layout::lay_out(self)?))
    }

    /// A `tikzpicture`, shrunk to fit the page. `None` if the graph is past [`MAX_DRAWN_PARTS`].
    pub fn tikz(&self) -> Option<String> {
        Some(tikz::render(self, &layout::lay_out(self)?))
    }

    /// For Graphviz.
    pub fn dot(&self) -> String {
        let mut dot = String::from("digraph {\n");
        dot += match self.direction {
            Direction::Right => "  rankdir=LR;\n",
            Direction::Down => "",
            Direction::Tree => "  ordering=out;\n  edge [dir=none];\n",
        };
        for (index, node) in self.nodes.iter().enumerate() {
            let (shape, line_end) = match node.shape {
                Shape::Circle => ("circle", ""),
                Shape::DoubleCircle => ("doublecircle", ""),
                Shape::Box => ("box, fontname=monospace", r"\l"),
                Shape::Plain => ("plaintext", ""),
            };
            let style = if node.is_marked { ", style=filled" } else { "" };
            let label = dot_label(&node.label, line_end);
            dot += &format!("  n{index} [label={label}, shape={shape}{style}];\n");
        }
        if let Some(start) = self.start {
            dot += &format!("  start [shape=point, style=invis];\n  start -> n{start};\n");
        }
        for Edge { from, to, label } in &self.edges {
            dot += &format!("  n{from} -> n{to} [label={}];\n", dot_label(label, ""));
        }
        dot + "}\n"
    }
}

fn dot_label(text: &str, line_end: &str) -> String {
    let text = escape::text(text).replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;");
    let lines: Vec<&str> = text.lines().collect();
    format!("\"{}{line_end}\"", lines.join(if line_end.is_empty() { r"\n" } else { line_end }))
}
