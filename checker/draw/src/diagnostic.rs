//! Errors shown on their source lines, in the manner of rustc.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// An error or warning about a stretch of some source text.
#[derive(Default)]
pub struct Report<'a> {
    pub is_warning: bool,
    /// The kind of error, shown as `error[code]`.
    pub code: Option<&'a str>,
    pub message: &'a str,
    /// Byte ranges with what to say under them. The first is the place of the error.
    pub labels: Vec<(Range<usize>, &'a str)>,
    pub help: Option<&'a str>,
}

impl Report<'_> {
    /// Ranges may come from a student's code: they are clamped to the source.
    pub fn render(&self, file: &str, source: &str, colour: bool) -> String {
        let level = if self.is_warning { Level::WARNING } else { Level::ERROR };
        let mut title = level.primary_title(self.message);
        if let Some(code) = self.code {
            title = title.id(code);
        }
        let labels = self.labels.iter().enumerate().map(|(index, (range, label))| {
            let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            let start = source.floor_char_boundary(range.start);
            let end = source.ceil_char_boundary(range.end).max(start);
            kind.span(start..end).label((!label.is_empty()).then_some(*label))
        });
        let snippet = Snippet::source(source).path(file).annotations(labels);
        let group =
            title.element(snippet).elements(self.help.map(|help| Level::HELP.message(help)));
        if colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}
