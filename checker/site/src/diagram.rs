//! Drawings of ideas, as opposed to results: a line for each node, then one for each edge.
//!
//! ```text
//! name = [a box\nof two lines]      or (a circle), ((an accepting state)), or plain text
//! name -> other : label
//! ```
//!
//! The fence says `diagram right`, `down` or `tree`, and then the caption.

use anyhow::{Context, bail};
use phasebook_draw::escape;
use phasebook_draw::graph::{Direction, Graph, Shape};

const BRACKETS: [(&str, &str, Shape); 3] =
    [("((", "))", Shape::DoubleCircle), ("(", ")", Shape::Circle), ("[", "]", Shape::Box)];

pub fn render(arguments: &str, body: &str) -> anyhow::Result<String> {
    let (direction, caption) = arguments.split_once(' ').context("a diagram needs a caption")?;
    let mut graph = Graph::new(match direction {
        "right" => Direction::Right,
        "down" => Direction::Down,
        "tree" => Direction::Tree,
        other => bail!("a diagram goes `right`, `down` or as a `tree`, not `{other}`"),
    });
    let mut names = Vec::new();
    for line in body.lines() {
        let find = |name: &str| {
            names
                .iter()
                .position(|known| *known == name)
                .with_context(|| format!("there is no node `{name}`"))
        };
        match *line.splitn(3, ' ').collect::<Vec<_>>() {
            [name, "=", text] => {
                let enclosed = |&(open, close, shape): &(&str, &str, Shape)| {
                    Some((text.strip_circumfix(open, close)?, shape))
                };
                let (label, shape) =
                    BRACKETS.iter().find_map(enclosed).unwrap_or((text, Shape::Plain));
                graph.node(label.replace(r"\n", "\n"), shape);
                names.push(name);
            }
            [from, "->", rest] => {
                let (to, label) = rest.split_once(" : ").unwrap_or((rest, ""));
                graph.edge(find(from)?, find(to)?, label);
            }
            _ => bail!("expected `name = label` or `name -> name`, found `{line}`"),
        }
    }
    let svg = graph.svg().context("the diagram is too large to draw")?;
    Ok(format!(
        r#"<figure class="diagram"><div>{svg}</div><figcaption>{}</figcaption></figure>"#,
        escape::html(caption)
    ))
}
