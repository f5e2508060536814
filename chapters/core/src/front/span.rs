//! Places in the source text.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::prim::Position;

/// The bytes from `start` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    #[inline]
    pub fn new(start: usize, end: usize) -> Span {
        Span { start: start as u32, end: end as u32 }
    }

    /// From the start of this span to the end of `last`.
    #[inline]
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Turns byte offsets into lines and columns.
pub struct Lines {
    starts: Vec<u32>,
}

impl Lines {
    pub fn new(source: &str) -> Lines {
        let later_starts = source.match_indices('\n').map(|(offset, _)| offset as u32 + 1);
        Lines { starts: std::iter::once(0).chain(later_starts).collect() }
    }

    /// Where `span` starts. Columns count bytes: on its line, only ASCII comes before a token.
    pub fn position(&self, span: Span) -> Position {
        let line = self.starts.partition_point(|&start| start <= span.start);
        Position { line: line as u32, column: span.start - self.starts[line - 1] + 1 }
    }
}
