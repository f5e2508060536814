//! The pieces that views are made of. Each takes plain text, and escapes it.

use phasebook_draw::escape;
use phasebook_draw::graph::Graph;
use phasebook_explain::{Block, Format};
use similar::{Algorithm, ChangeTag};

/// Longer texts are not compared, which can take quadratic time.
const MAX_COMPARED_LINES: usize = 2_000;

pub fn code(text: impl ToString) -> String {
    format!("<pre>{}</pre>", escape::html(text.to_string().trim_end()))
}

pub fn text(text: impl ToString) -> String {
    format!("<p>{}</p>", escape::html(&text.to_string()))
}

/// A remark beside the result.
pub fn note(text: impl ToString) -> String {
    format!(r#"<p class="note">{}</p>"#, escape::html(&text.to_string()))
}

pub fn drawing(graph: Graph) -> String {
    Block::Graph(graph).render(Format::Html)
}

/// Frames that the reader steps through, each with its caption.
pub fn steps(frames: impl IntoIterator<Item = (String, String)>) -> String {
    let frame = |(caption, html): (String, String)| {
        format!(r#"<div class="step">{}{html}</div>"#, text(caption))
    };
    format!(r#"<div class="steps">{}</div>"#, String::from_iter(frames.into_iter().map(frame)))
}

/// `after`, with its new lines marked and those that are gone struck out.
pub fn changes(before: &str, after: &str) -> String {
    if before.lines().count().max(after.lines().count()) > MAX_COMPARED_LINES {
        return code(after);
    }
    let line =
        |(tag, lines): (ChangeTag, &str)| match (tag, escape::html(lines.trim_end_matches('\n'))) {
            (ChangeTag::Equal, lines) => lines + "\n",
            (ChangeTag::Insert, lines) => format!("<ins>{lines}</ins>\n"),
            (ChangeTag::Delete, lines) => format!("<del>{lines}</del>\n"),
        };
    let lines = similar::utils::diff_lines(Algorithm::Myers, before, after);
    format!("<pre>{}</pre>", String::from_iter(lines.into_iter().map(line)).trim_end())
}
