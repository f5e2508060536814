//! A layout as TikZ, which needs no library beyond `\usepackage{tikz}`.

use super::layout::{Layout, Point};
use super::{Direction, Graph, Shape};
use crate::latex;

pub fn render(graph: &Graph, layout: &Layout) -> String {
    let mut tikz =
        String::from("\\begin{tikzpicture}[x=0.6pt, y=-0.6pt, font=\\footnotesize, >=stealth]\n");
    for (node, &(centre, size)) in graph.nodes.iter().zip(&layout.nodes) {
        let mark = if node.is_marked { ", fill=orange!40" } else { "" };
        let (low, high, radius) = (centre - size * 0.5, centre + size * 0.5, size.0 / 2.0);
        let (style, path) = match node.shape {
            Shape::Circle => ("draw", format!("({centre}) circle ({radius:.1})")),
            Shape::DoubleCircle => ("draw, double", format!("({centre}) circle ({radius:.1})")),
            Shape::Box => ("draw", format!("({low}) rectangle ({high})")),
            Shape::Plain => ("draw=none", format!("({low}) rectangle ({high})")),
        };
        tikz += &format!("\\path[{style}{mark}] {path};\n");
        tikz +=
            &text(&node.label, centre, if node.shape == Shape::Box { "left" } else { "center" });
    }
    let tip = if graph.direction == Direction::Tree { "-" } else { "->" };
    for curve in &layout.curves {
        let segment = |[a, b, end]: &[Point; 3]| format!(" .. controls ({a}) and ({b}) .. ({end})");
        let segments: String = curve.segments.iter().map(segment).collect();
        tikz += &format!("\\draw[{tip}] ({}){segments};\n", curve.start);
        tikz += &text(&curve.label, curve.label_centre, "center");
    }
    latex::fitted(&(tikz + "\\end{tikzpicture}"))
}

fn text(label: &str, centre: Point, align: &str) -> String {
    if label.is_empty() {
        return String::new();
    }
    let lines = latex::text(label).replace('\n', r"\\");
    format!("\\node[align={align}] at ({centre}) {{{lines}}};\n")
}
