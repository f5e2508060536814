//! Where everything goes. dagre places the nodes in layers and routes the edges between them.

use std::ops::{Add, Mul, Sub};

use dagre::graph::GraphOptions;
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankDir};

use super::{Direction, Graph, MAX_DRAWN_PARTS, Node, Shape};

/// The size of a character of the monospaced font, in pixels.
pub const CHARACTER: Point = Point(7.9, 16.0);
const LOOP_HEIGHT: f64 = 26.0;
const START_ARROW: f64 = 22.0;

#[derive(Clone, Copy, Default)]
pub struct Point(pub f64, pub f64);

pub struct Layout {
    /// The centre and size of each node.
    pub nodes: Vec<(Point, Point)>,
    pub curves: Vec<Curve>,
}

pub struct Curve {
    pub start: Point,
    /// Cubic Bézier segments: two controls and an end.
    pub segments: Vec<[Point; 3]>,
    pub label: String,
    pub label_centre: Point,
}

pub fn lay_out(graph: &Graph) -> Option<Layout> {
    if graph.nodes.len() + graph.edges.len() > MAX_DRAWN_PARTS {
        return None;
    }
    let options = GraphOptions { directed: true, multigraph: true, compound: false };
    let mut layers = dagre::graph::Graph::with_options(options);
    let loops: Vec<_> = (0..graph.nodes.len()).map(|node| loop_label(graph, node)).collect();
    for (index, node) in graph.nodes.iter().enumerate() {
        // A loop is drawn above its node, in room that is kept on both sides to leave it centred.
        let Point(mut width, mut height) = node_size(node);
        if let Some(label) = &loops[index] {
            width = width.max(text_size(label).0);
            height += 2.0 * (LOOP_HEIGHT + text_size(label).1 - 8.0);
        }
        layers.set_node(index.to_string(), Some(NodeLabel { width, height, ..Default::default() }));
    }
    let between = graph.edges.iter().filter(|edge| edge.from != edge.to);
    let between: Vec<_> = (between.enumerate())
        .map(|(name, edge)| (edge, [edge.from, edge.to, name].map(|number| number.to_string())))
        .collect();
    for (edge, [from, to, name]) in &between {
        let Point(width, height) = text_size(&edge.label);
        let label = EdgeLabel { width, height, label_offset: 3.0, ..Default::default() };
        layers.set_edge(from, to, Some(label), Some(name));
    }
    if !graph.nodes.is_empty() {
        let (rankdir, nodesep, ranksep) = match graph.direction {
            Direction::Right => (RankDir::LR, 22.0, 36.0),
            Direction::Down => (RankDir::TB, 30.0, 36.0),
            Direction::Tree => (RankDir::TB, 14.0, 22.0),
        };
        let spacing = LayoutOptions { rankdir, nodesep, ranksep, ..Default::default() };
        dagre::layout(&mut layers, Some(LayoutOptions { tie_keep_first: true, ..spacing }));
    }

    let mut layout = Layout { nodes: Vec::new(), curves: Vec::new() };
    for (index, node) in graph.nodes.iter().enumerate() {
        let placed = layers.node(&index.to_string())?;
        layout.nodes.push((Point(placed.x?, placed.y?), node_size(node)));
    }
    let rim = |node: usize, towards| rim(graph.nodes[node].shape, layout.nodes[node], towards);
    let mut curves = Vec::new();
    for (edge, [from, to, name]) in &between {
        let route = layers.edge(from, to, Some(name))?;
        let inner = route.points.iter().skip(1).take(route.points.len().saturating_sub(2));
        let bends = inner.map(|p| Point(p.x, p.y)).filter(|_| graph.direction != Direction::Tree);
        let bends: Vec<Point> = bends.collect();
        let start = rim(edge.from, *bends.first().unwrap_or(&layout.nodes[edge.to].0));
        let end = rim(edge.to, *bends.last().unwrap_or(&layout.nodes[edge.from].0));
        let label_centre = route.x.zip(route.y).map_or(start, |(x, y)| Point(x, y));
        curves.push(Curve {
            label: edge.label.clone(),
            label_centre,
            ..smooth(start, &bends, end)
        });
    }
    for (node, label) in loops.into_iter().enumerate() {
        let Some(label) = label else { continue };
        let (centre, size) = layout.nodes[node];
        let above = |x| centre + Point(x, -size.1 / 2.0 - LOOP_HEIGHT);
        let segments = vec![[above(-20.0), above(20.0), rim(node, above(18.0))]];
        let label_centre = above(0.0) + Point(0.0, 6.0 - text_size(&label).1 / 2.0);
        curves.push(Curve { start: rim(node, above(-18.0)), segments, label, label_centre });
    }
    if let Some(node) = graph.start {
        let back =
            if graph.direction == Direction::Right { Point(-1.0, 0.0) } else { Point(0.0, -1.0) };
        let end = rim(node, layout.nodes[node].0 + back);
        curves.push(smooth(end + back * START_ARROW, &[], end));
    }
    Some(Layout { curves, ..layout })
}

impl Layout {
    /// The top left and bottom right corners of all that is drawn.
    pub fn bounds(&self) -> (Point, Point) {
        let labels = self.curves.iter().map(|curve| (curve.label_centre, text_size(&curve.label)));
        let boxes = self.nodes.iter().copied().chain(labels);
        let corners = boxes.flat_map(|(centre, size)| [centre - size * 0.5, centre + size * 0.5]);
        let controls = self.curves.iter().flat_map(|curve| curve.segments.concat());
        let points: Vec<Point> = corners.chain(controls).collect();
        let extreme = |pick: fn(f64, f64) -> f64| {
            let both = |a: Point, b: Point| Point(pick(a.0, b.0), pick(a.1, b.1));
            points.iter().copied().reduce(both).unwrap_or_default()
        };
        (extreme(f64::min), extreme(f64::max))
    }
}

fn loop_label(graph: &Graph, node: usize) -> Option<String> {
    let loops = graph.edges.iter().filter(|edge| edge.from == node && edge.to == node);
    loops.map(|edge| edge.label.clone()).reduce(|all, label| all + ", " + &label)
}

pub fn text_size(text: &str) -> Point {
    let columns = text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
    Point(columns as f64 * CHARACTER.0, text.lines().count() as f64 * CHARACTER.1)
}

fn node_size(node: &Node) -> Point {
    let text = text_size(&node.label);
    match node.shape {
        Shape::Circle | Shape::DoubleCircle => {
            let rings = if node.shape == Shape::Circle { 8.0 } else { 14.0 };
            Point(1.0, 1.0) * (text.length() + rings).max(34.0)
        }
        Shape::Box => text + Point(16.0, 10.0),
        Shape::Plain => text + Point(8.0, 4.0),
    }
}

/// Where the line from a node's centre towards a point leaves the node.
fn rim(shape: Shape, (centre, size): (Point, Point), towards: Point) -> Point {
    let way = towards - centre;
    let radii = match shape {
        Shape::Circle | Shape::DoubleCircle => way.length() / size.0,
        Shape::Box | Shape::Plain => (way.0.abs() / size.0).max(way.1.abs() / size.1),
    };
    centre + way * (0.5 / radii.max(f64::EPSILON))
}

/// A curve through the bends, as a Catmull-Rom spline whose controls stay near each segment.
fn smooth(start: Point, bends: &[Point], end: Point) -> Curve {
    let points = [&[start, start], bends, &[end, end]].concat();
    let segment = |&[before, from, to, after]: &[Point; 4]| {
        let reach = (to - from).length() / 3.0;
        [from + (to - before).unit() * reach, to - (after - from).unit() * reach, to]
    };
    let segments = points.array_windows().map(segment).collect();
    Curve { start, segments, label: String::new(), label_centre: start }
}

impl Point {
    fn length(self) -> f64 {
        self.0.hypot(self.1)
    }

    pub fn unit(self) -> Point {
        self * (1.0 / self.length().max(f64::EPSILON))
    }
}

impl Add for Point {
    type Output = Point;

    fn add(self, other: Point) -> Point {
        Point(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Point {
    type Output = Point;

    fn sub(self, other: Point) -> Point {
        Point(self.0 - other.0, self.1 - other.1)
    }
}

impl Mul<f64> for Point {
    type Output = Point;

    fn mul(self, factor: f64) -> Point {
        Point(self.0 * factor, self.1 * factor)
    }
}

impl std::fmt::Display for Point {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:.1},{:.1}", self.0, self.1)
    }
}
