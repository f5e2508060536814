//! Live ranges: the positions in the code at which each register holds a value that is needed.
//!
//! From each use that a block does not supply itself, predecessors are searched until definitions
//! are met. That costs as much as is live, which is quadratic when thousands of values live through
//! thousands of blocks. So a search that grows long gives up, and settles for one span that surely
//! covers the range.

use phasebook_core::machine::reg::{RAX, XMM0};
use phasebook_core::machine::{Block, Blocks, Function, Inst, Program, Reg, Regs};
use phasebook_core::support::flow::Lists;
use phasebook_core::support::{Id, Table};

use super::frequency::loops;

/// The most blocks that a value is followed through, beyond those that name it.
const MAX_SEARCH: usize = 128;

/// The positions from `start` up to `end`. Each instruction has two: it reads at the first and
/// writes at the second, so what it reads last and what it writes may share a register.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

pub fn reading(index: usize) -> u32 {
    2 * index as u32
}

/// The spans of all registers, in one vector. Each register's are sorted, and do not touch.
pub struct Ranges {
    spans: Vec<Span>,
    ends: Table<Reg, u32>,
}

impl Ranges {
    pub fn regs(&self) -> impl ExactSizeIterator<Item = Reg> + use<> {
        self.ends.ids()
    }

    pub fn of(&self, reg: Reg) -> &[Span] {
        let start = reg.index().checked_sub(1).map_or(0, |before| self.ends[Reg::new(before)]);
        &self.spans[start as usize..self.ends[reg] as usize]
    }
}

pub fn find(program: &Program, function: &Function, blocks: &Blocks) -> Ranges {
    let bound = function.reg_bound();
    let pieces = local_pieces(program, function, blocks, bound);
    let pieces = Lists::new(bound, pieces.iter().copied());
    let mut search = Search::new(blocks);
    let mut ranges = Ranges { spans: Vec::with_capacity(function.code.len()), ends: Table::new() };
    for reg in (0..bound).map(Reg::new) {
        let first = ranges.spans.len();
        for &span in search.spans(reg, pieces.of(reg)) {
            match ranges.spans[first..].last_mut() {
                Some(last) if last.end >= span.start => last.end = last.end.max(span.end),
                _ => ranges.spans.push(span),
            }
        }
        ranges.ends.push(ranges.spans.len() as u32);
    }
    ranges
}

/// A span that one block shows by itself: from a write or the block's start to the last read.
#[derive(Clone, Copy)]
struct Piece {
    span: Span,
    block: Block,
}

fn local_pieces(
    program: &Program,
    function: &Function,
    blocks: &Blocks,
    bound: usize,
) -> Vec<(Reg, Piece)> {
    let mut pieces: Vec<(Reg, Piece)> = Vec::with_capacity(2 * function.code.len());
    let mut latest = Table::filled(bound, usize::MAX);
    for block in blocks.ids() {
        let (first_piece, start) = (pieces.len(), reading(blocks.span(block).start));
        for index in blocks.span(block) {
            let (inst, position) = (&function.code[index], reading(index));
            let effects = program.effects(function, inst);
            for reg in effects.reads {
                if !(first_piece..pieces.len()).contains(&latest[reg]) {
                    latest[reg] = pieces.len();
                    pieces.push((reg, Piece { span: Span { start, end: start }, block }));
                }
                pieces[latest[reg]].1.span.end = position + 1;
            }
            // What else a call overwrites is no obstacle, since it can be saved.
            let is_call = matches!(inst, Inst::Call(_));
            for reg in if is_call { Regs::of(&[RAX, XMM0]) } else { effects.writes } {
                latest[reg] = pieces.len();
                pieces.push((
                    reg,
                    Piece { span: Span { start: position + 1, end: position + 2 }, block },
                ));
            }
        }
    }
    pieces
}

struct Search<'a> {
    blocks: &'a Blocks,
    /// The outermost loops, in order.
    loops: Vec<Span>,
    /// The last register that had a piece in each block, and where its last piece there starts.
    last_pieces: Table<Block, Option<(Reg, u32)>>,
    /// The last register that was found live at each block's end.
    live_out: Table<Block, Option<Reg>>,
    live_in: Vec<Block>,
    found: Vec<Span>,
}

impl<'a> Search<'a> {
    fn new(blocks: &'a Blocks) -> Self {
        let mut outermost: Vec<Span> = Vec::new();
        for (header, last) in loops(blocks) {
            let (start, end) = (reading(blocks.span(header).start), reading(blocks.span(last).end));
            match outermost.last_mut() {
                Some(outer) if outer.end > start => outer.end = outer.end.max(end),
                _ => outermost.push(Span { start, end }),
            }
        }
        let count = blocks.ids().len();
        let (last_pieces, live_out) = (Table::filled(count, None), Table::filled(count, None));
        Search {
            blocks,
            loops: outermost,
            last_pieces,
            live_out,
            live_in: Vec::new(),
            found: Vec::new(),
        }
    }

    /// Spans that together make the register's range, sorted by their starts.
    fn spans(&mut self, reg: Reg, pieces: &[Piece]) -> &[Span] {
        self.found.clear();
        for &Piece { span, block } in pieces {
            self.found.push(span);
            self.last_pieces[block] = Some((reg, span.start));
            if span.start == reading(self.blocks.span(block).start) {
                self.live_in.push(block);
            }
        }
        let mut passed_through = 0;
        while let Some(block) = self.live_in.pop() {
            for &before in self.blocks.cfg.predecessors(block) {
                if self.live_out[before].replace(reg) == Some(reg) {
                    continue;
                }
                let whole = self.blocks.span(before);
                let start = match self.last_pieces[before] {
                    Some((owner, start)) if owner == reg => start,
                    _ => {
                        self.live_in.push(before);
                        passed_through += 1;
                        reading(whole.start)
                    }
                };
                self.found.push(Span { start, end: reading(whole.end) });
            }
            if passed_through > MAX_SEARCH + 4 * pieces.len() {
                self.live_in.clear();
                self.found = vec![self.cover(pieces)];
            }
        }
        self.found.sort_unstable();
        &self.found
    }

    /// From the first piece to the last, and round any loop that either lies in.
    fn cover(&self, pieces: &[Piece]) -> Span {
        let around = |position| {
            let outer = self.loops.get(self.loops.partition_point(|outer| outer.end <= position));
            outer.filter(|outer| outer.start <= position)
        };
        let (start, end) = (pieces[0].span.start, pieces[pieces.len() - 1].span.end);
        Span {
            start: around(start).map_or(start, |outer| outer.start),
            end: around(end - 1).map_or(end, |outer| outer.end),
        }
    }
}
