//! A layout as SVG. Arrowheads are paths of their own, since markers would need ids.

use super::layout::{CHARACTER, Curve, Layout, Point, text_size};
use super::{Direction, Graph, Node, Shape};
use crate::escape;

/// See-through amber shows on light and dark pages alike.
const MARK: &str = r##" fill="#f5a623" fill-opacity=".45""##;

pub fn render(graph: &Graph, layout: &Layout) -> String {
    let (top_left, bottom_right) = layout.bounds();
    let margin = Point(4.0, 4.0);
    let (corner, size) = (top_left - margin, bottom_right - top_left + margin * 2.0);
    let (mut lines, mut texts) = (String::new(), String::new());
    for (node, &(centre, size)) in graph.nodes.iter().zip(&layout.nodes) {
        lines += &outline(node, centre, size);
        texts += &text(&node.label, centre, node.shape == Shape::Box);
    }
    for curve in &layout.curves {
        let segments = curve.segments.iter().map(|[a, b, end]| format!("C{a} {b} {end}"));
        lines += &format!(r#"<path d="M{}{}"/>"#, curve.start, String::from_iter(segments));
        if graph.direction != Direction::Tree {
            lines += &arrowhead(curve);
        }
        texts += &text(&curve.label, curve.label_centre, false);
    }
    let Point(width, height) = size;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{width:.0}\" \
         height=\"{height:.0}\" viewBox=\"{corner} {size}\" style=\"max-width:100%;height:auto\">\
         <g fill=\"none\" stroke=\"currentColor\" stroke-width=\"1.2\">{lines}</g>\
         <g fill=\"currentColor\" font-family=\"monospace\" font-size=\"13\" \
         text-anchor=\"middle\">{texts}</g></svg>"
    )
}

fn outline(node: &Node, centre: Point, size: Point) -> String {
    let mark = if node.is_marked { MARK } else { "" };
    let circle = |radius: f64, paint| {
        format!(r#"<circle cx="{:.1}" cy="{:.1}" r="{radius:.1}"{paint}/>"#, centre.0, centre.1)
    };
    let rectangle = |stroke| {
        let (Point(x, y), Point(w, h)) = (centre - size * 0.5, size);
        format!(r#"<rect x="{x:.1}" y="{y:.1}" width="{w:.1}" height="{h}" rx="4"{stroke}{mark}/>"#)
    };
    match node.shape {
        Shape::Circle => circle(size.0 / 2.0, mark),
        Shape::DoubleCircle => circle(size.0 / 2.0, mark) + &circle(size.0 / 2.0 - 3.5, ""),
        Shape::Box => rectangle(""),
        Shape::Plain => rectangle(r#" stroke="none""#),
    }
}

fn arrowhead(curve: &Curve) -> String {
    let Some(&[_, control, tip]) = curve.segments.last() else { return String::new() };
    let along = (tip - control).unit();
    let (base, across) = (tip - along * 8.0, Point(-along.1, along.0) * 3.2);
    let (left, right) = (base + across, base - across);
    format!(r#"<path d="M{tip}L{left} {right}Z" fill="currentColor" stroke="none"/>"#)
}

fn text(label: &str, centre: Point, from_left: bool) -> String {
    let corner = centre - text_size(label) * 0.5;
    let (x, anchor) =
        if from_left { (corner.0, r#" text-anchor="start""#) } else { (centre.0, "") };
    let line = |(index, line): (usize, &str)| {
        let y = corner.1 + CHARACTER.1 * (index as f64 + 0.78);
        let line = escape::html(line).replace(' ', "\u{a0}");
        format!(r#"<text x="{x:.1}" y="{y:.1}"{anchor}>{line}</text>"#)
    };
    label.lines().enumerate().map(line).collect()
}
