//! All of a scanner's DFAs as one flat table, in which one match leads straight into the next.

use phasebook_core::support::{Id, Table};
use phasebook_core::theory::{Alphabet, ByteSet, Dfa, State, Token};

use crate::automata::Automata;
use crate::flex::{Change, Return, Spec};

/// As `Entry::next`, it says that the plain algorithm must take over. As `Entry::ends`, no rule.
pub const NONE: u32 = u32::MAX;

/// What to do in a state on a byte.
#[derive(Clone, Copy)]
pub struct Entry {
    /// The offset of the next state's row.
    pub next: u32,
    /// The rule whose match has ended before this byte. `next` is then in the following match.
    pub ends: u32,
}

/// For each byte, the entries from its letter on, so that a row's offset alone indexes them. Each
/// step of a scan waits for the one before, and this leaves it only a load to wait for.
pub type Columns<'a> = [&'a [Entry]; 256];

pub struct Rows {
    /// A row has an entry for each letter, then one whose `next` is the state's start condition
    /// and whose `ends` is the rule that the state accepts.
    entries: Vec<Entry>,
    /// Each byte's letter.
    letter_of: [u8; 256],
    letters: usize,
    /// For each condition, the row to start from within a line, and at the start of one.
    pub starts: Vec<[u32; 2]>,
}

impl Rows {
    pub fn new(spec: &Spec, automata: &Automata) -> Rows {
        let sets = automata.dfas.iter().flat_map(|dfa| dfa.alphabet.letters.values().copied());
        let alphabet = Alphabet::of(sets.chain([ByteSet::single(b'\n'), ByteSet::ALL]));
        let column = |byte: usize| alphabet.letter(byte as u8).map_or(0, |letter| letter.0 as u8);
        let (letter_of, letters) = (std::array::from_fn(column), alphabet.letters.len());
        let mut rows = Rows { entries: Vec::new(), letter_of, letters, starts: Vec::new() };
        for (condition, &[within, at_start]) in automata.starts.iter().enumerate() {
            let first = rows.add(&automata.dfas[within], &alphabet, condition);
            let second = if within == at_start {
                first
            } else {
                rows.add(&automata.dfas[at_start], &alphabet, condition)
            };
            rows.starts.push([first, second]);
        }
        rows.link(spec, automata);
        rows
    }

    pub fn columns(&self) -> Columns<'_> {
        self.letter_of.map(|letter| &self.entries[letter.into()..])
    }

    /// The start condition that a row belongs to.
    pub fn condition(&self, row: u32) -> usize {
        self.entries[row as usize + self.letters].next as usize
    }

    /// The rule that a row's state accepts.
    pub fn accept(&self, row: u32) -> Option<Token> {
        let rule = self.entries[row as usize + self.letters].ends;
        (rule != NONE).then_some(Token(rule))
    }

    /// Adds a row for each state, and returns one more to start from. That one accepts nothing,
    /// as a match is never empty.
    fn add(&mut self, dfa: &Dfa, alphabet: &Alphabet, condition: usize) -> u32 {
        let (base, width) = (self.entries.len(), self.letters + 1);
        let row = |state: State| (base + state.index() * width) as u32;
        let own: Table<_, _> = alphabet.letters.map(|bytes| dfa.alphabet.letter(bytes.first()?));
        let states = dfa.states.values().map(|state| (state, state.accept));
        for (state, accept) in states.chain([(&dfa.states[dfa.start], None)]) {
            let targets = own.values().map(|&letter| state.next[letter?]);
            self.entries.extend(targets.map(|to| Entry { next: to.map_or(NONE, row), ends: NONE }));
            self.entries.push(Entry { next: condition as u32, ends: accept.map_or(NONE, |t| t.0) });
        }
        row(dfa.states.next_id())
    }

    /// Where an accepting state has no move, fills in the first move of the next match.
    fn link(&mut self, spec: &Spec, automata: &Automata) {
        let rows = (0..).step_by(self.letters + 1);
        for (row, [by_other, by_newline]) in rows.zip(self.ways_in()) {
            let Some(rule) = self.accept(row) else { continue };
            let Some(after) = plain_successor(spec, automata, rule, self.condition(row)) else {
                continue;
            };
            // The row may not tell whether the next match begins a line, and that may matter.
            let [within_line, at_line_start] = self.starts[after];
            if by_other && by_newline && within_line != at_line_start {
                continue;
            }
            let start = if by_newline { at_line_start } else { within_line };
            for column in 0..self.letters {
                let first_move = self.entries[start as usize + column].next;
                let entry = &mut self.entries[row as usize + column];
                if entry.next == NONE {
                    *entry = Entry { next: first_move, ends: rule.0 };
                }
            }
        }
    }

    /// For each row, whether a byte other than a newline leads into it, and whether a newline does.
    fn ways_in(&self) -> Vec<[bool; 2]> {
        let (width, newline) = (self.letters + 1, usize::from(self.letter_of[usize::from(b'\n')]));
        let mut ways = vec![[false; 2]; self.entries.len() / width];
        for row in self.entries.chunks(width) {
            for (column, entry) in row[..self.letters].iter().enumerate() {
                if entry.next != NONE {
                    ways[entry.next as usize / width][usize::from(column == newline)] = true;
                }
            }
        }
        ways
    }
}

/// The condition after a match of `rule`, if that is all that the engine has to know of it.
fn plain_successor(spec: &Spec, automata: &Automata, rule: Token, now: usize) -> Option<usize> {
    let action = &spec.rules[rule].action;
    let stops = action.returns == Some(Return::EndOfInput)
        || (spec.has_no_default && rule == spec.default_rule());
    if stops || automata.splits[rule].is_some() {
        return None;
    }
    action.changes.iter().try_fold(now, |_, change| match change {
        Change::Begin(condition) => Some(*condition),
        Change::Push(_) | Change::Pop => None,
    })
}
