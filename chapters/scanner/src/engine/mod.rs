//! The fast scanner.
//!
//! A textbook scanner leaves its loop at the end of every match, and the processor mispredicts
//! that branch every few bytes. Here the table goes straight from the end of one match into the
//! next, and the loop notes each boundary without a branch. It falls back on the plain algorithm
//! only to back up, or for a rule that needs more than a fixed next condition.

mod table;

use std::ops::Range;

use phasebook_core::support::{FxHashSet, Table};
use phasebook_core::theory::{Dfa, Token};

use crate::automata::Automata;
use crate::flex::{Change, INITIAL, Return, Spec};
use table::{Columns, NONE, Rows};

/// The fast loop runs over this many bytes before it hands over their matches.
const BATCH: usize = 1024;
/// Dead ends are remembered at offsets that are multiples of this.
const CHECKPOINT: usize = 32;

/// With trailing context a match can be empty. After this many in a row, the scan is in a circle.
const MAX_EMPTY_MATCHES: usize = 1_000;

pub struct Engine {
    pub spec: Spec,
    rows: Rows,
    splits: Table<Token, Option<[Dfa; 2]>>,
}

/// A scan in progress. The input can come in pieces.
pub struct Run<'a> {
    engine: &'a Engine,
    columns: Box<Columns<'a>>,
    condition: usize,
    saved_conditions: Vec<usize>,
    at_line_start: bool,
    /// Whether the input or a rule has ended the scan.
    pub is_over: bool,
}

/// Why a scan cannot go on, with the offset in the piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Jam {
    pub at: usize,
    pub cause: &'static str,
}

/// Pairs of a row and an offset from which no rule can match. Without them, `a*b` would take
/// quadratic time on a long run of `a`s. The idea is Reps's.
#[derive(Default)]
struct DeadEnds {
    pairs: FxHashSet<(u32, usize)>,
    furthest: usize,
}

impl Engine {
    pub fn new(spec: Spec, automata: Automata) -> Engine {
        Engine { rows: Rows::new(&spec, &automata), spec, splits: automata.splits }
    }

    pub fn start(&self) -> Run<'_> {
        Run {
            engine: self,
            columns: Box::new(self.rows.columns()),
            condition: INITIAL,
            saved_conditions: Vec::new(),
            at_line_start: true,
            is_over: false,
        }
    }
}

impl Run<'_> {
    /// Reports each match in `piece`, and returns how many bytes they cover. Unless the piece
    /// `is_last`, the rest may be part of a longer match, and must begin the next piece.
    pub fn scan(
        &mut self,
        piece: &[u8],
        is_last: bool,
        mut report: impl FnMut(Token, Range<usize>),
    ) -> Result<usize, Jam> {
        let spec = &self.engine.spec;
        let mut boundaries = [(0, 0); BATCH];
        let mut dead_ends = DeadEnds::default();
        let (mut at, mut empty_matches) = (0, 0);
        while at < piece.len() && !self.is_over {
            if at >= dead_ends.furthest {
                dead_ends = DeadEnds::default();
                at = self.sprint(piece, at, &mut boundaries, &mut report);
            }
            let Some((rule, end)) = self.longest_match(piece, at, is_last, &mut dead_ends) else {
                return Ok(at);
            };
            empty_matches = if end == at { empty_matches + 1 } else { 0 };
            if empty_matches > MAX_EMPTY_MATCHES {
                return Err(Jam { at, cause: "a rule matches no text here, again and again" });
            } else if spec.has_no_default && rule == spec.default_rule() {
                return Err(Jam { at, cause: "no rule matches, and `nodefault` is set" });
            }
            self.pass(&piece[at..end]);
            report(rule, at..end);
            self.act(rule, at)?;
            at = end;
        }
        if is_last {
            self.finish(at, report)?;
        }
        Ok(at)
    }

    /// Runs the `<<EOF>>` rule. One that switches conditions hands over to the next one's.
    fn finish(
        &mut self,
        at: usize,
        mut report: impl FnMut(Token, Range<usize>),
    ) -> Result<(), Jam> {
        let mut ended = Vec::new();
        while !self.is_over {
            ended.push(self.condition);
            if let Some(rule) = self.engine.spec.conditions[self.condition].at_end {
                report(rule, at..at);
                self.act(rule, at)?;
            }
            self.is_over |= ended.contains(&self.condition);
        }
        Ok(())
    }

    /// Runs the table for as long as it knows what to do. Returns where the match in hand began.
    fn sprint(
        &mut self,
        piece: &[u8],
        mut start: usize,
        boundaries: &mut [(u32, u32); BATCH],
        report: &mut impl FnMut(Token, Range<usize>),
    ) -> usize {
        let rows = &self.engine.rows;
        let (first, mut row) =
            (start, rows.starts[self.condition][usize::from(self.at_line_start)]);
        for (base, batch) in (first..).step_by(BATCH).zip(piece[first..].chunks(BATCH)) {
            let (count, is_stuck);
            (row, count, is_stuck) = run_batch(&self.columns, row, batch, boundaries);
            for &(offset, rule) in &boundaries[..count] {
                let end = base + offset as usize;
                report(Token(rule), start..end);
                start = end;
            }
            if is_stuck {
                break;
            }
        }
        self.condition = rows.condition(row);
        self.pass(&piece[first..start]);
        start
    }

    /// The rule that matches at `start`, and its end. `None` if more input could change that.
    fn longest_match(
        &self,
        piece: &[u8],
        start: usize,
        is_last: bool,
        dead_ends: &mut DeadEnds,
    ) -> Option<(Token, usize)> {
        let rows = &self.engine.rows;
        let mut row = rows.starts[self.condition][usize::from(self.at_line_start)];
        let (mut best, mut since_best) = (None, Vec::new());
        let mut at = start;
        while let Some(&byte) = piece.get(at) {
            let entry = self.columns[usize::from(byte)][row as usize];
            if entry.next == NONE || entry.ends != NONE {
                break;
            }
            (row, at) = (entry.next, at + 1);
            if let Some(rule) = rows.accept(row) {
                best = Some((rule, at));
                since_best.clear();
            } else if at.is_multiple_of(CHECKPOINT) && at < piece.len() {
                if dead_ends.pairs.contains(&(row, at)) {
                    break;
                }
                since_best.push((row, at));
            }
        }
        let (rule, end) = best.filter(|_| is_last || at < piece.len())?;
        for (row, at) in since_best {
            dead_ends.pairs.insert((row, at));
            dead_ends.furthest = dead_ends.furthest.max(at);
        }
        let split = self.engine.splits[rule].as_ref();
        Some((rule, split.map_or(end, |split| start + head_length(split, &piece[start..end]))))
    }

    /// Notes whether the matches in `text` end a line.
    fn pass(&mut self, text: &[u8]) {
        if let Some(&last) = text.last() {
            self.at_line_start = last == b'\n';
        }
    }

    fn act(&mut self, rule: Token, at: usize) -> Result<(), Jam> {
        let action = &self.engine.spec.rules[rule].action;
        for &change in &action.changes {
            self.condition = match change {
                Change::Begin(condition) => condition,
                Change::Push(condition) => {
                    self.saved_conditions.push(self.condition);
                    condition
                }
                Change::Pop => {
                    let cause = "`yy_pop_state` finds no start condition to go back to";
                    self.saved_conditions.pop().ok_or(Jam { at, cause })?
                }
            };
        }
        self.is_over = action.returns == Some(Return::EndOfInput);
        Ok(())
    }
}

/// The fast loop. Notes the offset and rule of each match that ends, and returns the last row, the
/// number of matches, and whether the table is stuck. Kept apart, it has the registers to itself.
#[inline(never)]
fn run_batch(
    columns: &Columns,
    mut row: u32,
    batch: &[u8],
    boundaries: &mut [(u32, u32); BATCH],
) -> (u32, usize, bool) {
    let mut count = 0;
    for (offset, &byte) in batch.iter().enumerate() {
        let entry = columns[usize::from(byte)][row as usize];
        if entry.next == NONE {
            return (row, count, true);
        }
        // Always written, but kept only if a match has ended. The `%` saves a bounds check.
        boundaries[count % BATCH] = (offset as u32, entry.ends);
        count += usize::from(entry.ends != NONE);
        row = entry.next;
    }
    (row, count, false)
}

/// The longest prefix of `text` that the head matches and that leaves a match of the context.
fn head_length([head, context]: &[Dfa; 2], text: &[u8]) -> usize {
    let heads = accepted_lengths(head, text.iter());
    let contexts = accepted_lengths(context, text.iter().rev());
    let fits = |&length: &usize| heads[length] && contexts.get(text.len() - length) == Some(&true);
    (0..heads.len()).rfind(fits).unwrap_or(text.len())
}

/// For each length from 0 until the DFA is stuck, whether it accepts that much of `bytes`.
fn accepted_lengths<'a>(dfa: &Dfa, mut bytes: impl Iterator<Item = &'a u8>) -> Vec<bool> {
    let states = std::iter::successors(Some(dfa.start), |&state| dfa.step(state, *bytes.next()?));
    states.map(|state| dfa.states[state].accept.is_some()).collect()
}
