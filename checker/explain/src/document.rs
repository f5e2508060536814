//! A document, and its four renderings. All its strings are plain text.

use phasebook_draw::graph::Graph;
use phasebook_draw::table::Table;
use phasebook_draw::{escape, latex};

use crate::Detail;

/// A sequence has frames only if it has at most this many steps.
pub const MAX_FRAMES: usize = 120;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    Heading(String),
    Text(String),
    /// Advice about a command's flags, to be left out where there are none.
    Tip(String),
    /// Lines that keep their layout.
    Code(String),
    Table(Table),
    Graph(Graph),
    Steps(Steps),
}

/// The steps of a construction: all at once for a page, and one by one for a screen.
#[derive(Clone, Debug, PartialEq)]
pub struct Steps {
    pub table: Table,
    /// Empty unless [`Detail::frames`] is set and the sequence is short enough.
    pub frames: Vec<Step>,
}

/// How things stand after one step.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub caption: String,
    pub picture: Document,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Leaves drawings out.
    Text,
    Markdown,
    /// A fragment, whose drawings need `\usepackage{tikz}`.
    Latex,
    /// A fragment. Frames are each a `div.step` in a `div.steps`.
    Html,
}

impl Document {
    pub fn render(&self, format: Format) -> String {
        let blocks = self.blocks.iter().map(|block| block.render(format));
        blocks.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n")
    }

    /// The last drawing, which is of the furthest construction that was asked for.
    pub fn drawing(&self) -> Option<&Graph> {
        self.blocks.iter().rev().find_map(|block| match block {
            Block::Graph(graph) => Some(graph),
            _ => None,
        })
    }

    pub fn heading(&mut self, text: impl ToString) {
        self.blocks.push(Block::Heading(text.to_string()));
    }

    pub fn text(&mut self, text: impl ToString) {
        self.blocks.push(Block::Text(text.to_string()));
    }

    pub fn tip(&mut self, text: impl ToString) {
        self.blocks.push(Block::Tip(text.to_string()));
    }

    pub fn code(&mut self, text: impl ToString) {
        self.blocks.push(Block::Code(text.to_string().trim_end().to_owned()));
    }

    pub fn table(&mut self, table: Table) {
        self.blocks.push(Block::Table(table));
    }

    /// Adds a drawing, if drawings are wanted.
    pub fn draw(&mut self, detail: Detail, graph: impl FnOnce() -> Graph) {
        self.blocks.extend(detail.drawings.then(|| Block::Graph(graph())));
    }

    /// Adds a table that gains a row at each step. `frame` gives a step's caption and drawing.
    pub(crate) fn steps(
        &mut self,
        detail: Detail,
        table: Table,
        mut frame: impl FnMut(usize) -> (String, Option<Graph>),
    ) {
        self.frames(detail, table.rows.len(), table.clone(), |row| {
            let (caption, graph) = frame(row);
            let mut so_far = table.clone();
            so_far.rows.truncate(row + 1);
            so_far.marked = (0..table.header.len()).map(|column| (row, column)).collect();
            let blocks = graph.map(Block::Graph).into_iter().chain([Block::Table(so_far)]);
            Step { caption, picture: Document { blocks: blocks.collect() } }
        });
    }

    pub(crate) fn frames(
        &mut self,
        detail: Detail,
        count: usize,
        table: Table,
        frame: impl FnMut(usize) -> Step,
    ) {
        let count = if detail.frames && count <= MAX_FRAMES { count } else { 0 };
        self.blocks.push(Block::Steps(Steps { table, frames: (0..count).map(frame).collect() }));
    }
}

impl Block {
    /// Ends with a line break, unless it is empty.
    pub fn render(&self, format: Format) -> String {
        use Format::*;
        match (self, format) {
            (Block::Heading(text), Text) => {
                format!("{}\n{}\n", escape::text(text), "─".repeat(text.chars().count()))
            }
            (Block::Heading(text), Markdown) => format!("## {}\n", escape::markdown(text)),
            (Block::Heading(text), Latex) => format!("\\subsection*{{{}}}\n", latex::text(text)),
            (Block::Heading(text), Html) => format!("<h4>{}</h4>\n", escape::html(text)),

            (Block::Tip(text), _) => Block::Text(text.clone()).render(format),
            (Block::Text(text) | Block::Code(text), Text) => escape::text(text) + "\n",
            (Block::Text(text), Markdown) => escape::markdown(text) + "\n",
            (Block::Text(text), Latex) => latex::paragraph(text),
            (Block::Text(text), Html) => format!("<p>{}</p>\n", escape::html(text)),

            (Block::Code(text), Markdown) => {
                let fence =
                    "`".repeat(text.split(|c| c != '`').map(str::len).fold(2, usize::max) + 1);
                format!("{fence}text\n{}\n{fence}\n", escape::text(text))
            }
            (Block::Code(text), Latex) => latex::code(text),
            (Block::Code(text), Html) => format!("<pre>{}</pre>\n", escape::html(text)),

            (Block::Steps(Steps { frames, .. }), Html) if !frames.is_empty() => {
                let frame = |Step { caption, picture }: &Step| {
                    let (caption, picture) = (escape::html(caption), picture.render(Html));
                    format!("<div class=\"step\"><p>{caption}</p>\n{picture}</div>\n")
                };
                format!(
                    "<div class=\"steps\">\n{}</div>\n",
                    String::from_iter(frames.iter().map(frame))
                )
            }
            (Block::Table(table) | Block::Steps(Steps { table, .. }), _) => match format {
                Text => table.text(),
                Markdown => table.markdown(),
                Latex => table.latex(),
                Html => table.html(),
            },

            (Block::Graph(_), Text) => String::new(),
            (Block::Graph(graph), _) => {
                let svg = || graph.svg().map(|svg| format!("<figure>{svg}</figure>\n"));
                let drawing = if format == Latex { graph.tikz() } else { svg() };
                drawing.unwrap_or_else(|| {
                    Block::Text("It is too large to draw.".into()).render(format)
                })
            }
        }
    }
}
