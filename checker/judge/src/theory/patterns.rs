//! Patterns and automata as cases: making, reading and shrinking them.

use fastrand::Rng;
use phasebook_automata::regex_parse::RegexParse;
use phasebook_automata::subset::Subset;
use phasebook_automata::thompson::Thompson;
use phasebook_core::theory::{
    BuildDfa, BuildNfa, ByteSet, Dfa, Nfa, ParseRegex, Regex, State, Token,
};
use phasebook_scanner::automata::union;

use super::split_arguments;

/// What the reference may use on a case.
pub(super) const MAX_CASE_STATES: usize = 5_000;

/// The kind of pattern to generate.
#[derive(Clone, Copy)]
pub struct Shape {
    pub atoms: &'static [&'static str],
    pub postfixes: &'static [&'static str],
    /// The number of atoms.
    pub size: usize,
}

impl Shape {
    pub const PLAIN: Shape = Shape { atoms: &["a", "b", "c"], postfixes: &[], size: 5 };
    pub const REPEATING: Shape = Shape { postfixes: &["*", "*", "+", "?"], ..Shape::PLAIN };
    pub const COUNTING: Shape = Shape {
        postfixes: &["{2}", "{0}", "{1,}", "{0,}", "{2,}", "{0,2}", "{1,3}", "{2,2}", "*"],
        size: 3,
        ..Shape::PLAIN
    };
    pub const OVERLAPPING: Shape =
        Shape { atoms: &["a", "b", "[a-c]", "[b-d]", "[^a]", "."], ..Shape::REPEATING };

    /// It has parentheses only where they are needed.
    pub fn generate(self, rng: &mut Rng) -> String {
        self.draw(self.size, 0, rng)
    }

    /// `binding` is 0 in an alternation, 1 in a sequence and 2 under a postfix.
    fn draw(self, size: usize, binding: u8, rng: &mut Rng) -> String {
        let pick =
            |words: &[&'static str], rng: &mut Rng| words[rng.u32(..words.len() as u32) as usize];
        if !self.postfixes.is_empty() && rng.u8(..10) < 3 {
            return self.draw(size, 2, rng) + pick(self.postfixes, rng);
        } else if size == 1 {
            return pick(self.atoms, rng).to_owned();
        }
        let (left, level) = (rng.u32(1..size as u32) as usize, u8::from(rng.u8(..5) < 3));
        let parts = [left, size - left].map(|size| self.draw(size, level, rng));
        let text = parts.join(if level == 0 { "|" } else { "" });
        if level < binding { format!("({text})") } else { text }
    }

    /// A pattern for each of `count` tokens.
    pub(super) fn lines(self, count: usize, rng: &mut Rng) -> String {
        Vec::from_iter((0..count).map(|_| self.generate(rng))).join("\n")
    }
}

/// An automaton over `a` and `b` in which anything can lead anywhere.
pub fn tangle(states: u32, tokens: u32, is_deterministic: bool, rng: &mut Rng) -> Nfa {
    let mut nfa = Nfa::new();
    (1..states).for_each(|_| _ = nfa.add_state());
    nfa.start = State(rng.u32(..states));
    for from in nfa.states.ids() {
        for byte in *b"ab" {
            let edges = if is_deterministic { u8::from(rng.u8(..8) > 0) } else { rng.u8(..3) };
            (0..edges)
                .for_each(|_| nfa.add_edge(from, ByteSet::single(byte), State(rng.u32(..states))));
        }
        while !is_deterministic && rng.u8(..5) < 2 {
            nfa.add_epsilon(from, State(rng.u32(..states)));
        }
        nfa.states[from].accept = (rng.u8(..3) == 0).then(|| Token(rng.u32(..tokens)));
    }
    nfa
}

pub(super) fn regex(pattern: &str) -> Result<Regex, String> {
    let regex = RegexParse.parse(pattern).map_err(|error| error.to_string())?;
    if regex.size() > MAX_CASE_STATES { Err("the pattern is too large".into()) } else { Ok(regex) }
}

/// A printed automaton, or the NFA of one pattern for each token.
pub(super) fn nfa(case: &str) -> Result<Nfa, String> {
    let (_, lines) = split_arguments(case);
    if is_automaton(&lines) {
        return lines.join("\n").parse().map_err(|error| format!("{error}"));
    }
    let parts: Result<Vec<Nfa>, String> =
        lines.iter().map(|l| Ok(Thompson.build(&regex(l)?))).collect();
    Ok(match &parts?[..] {
        [only] => only.clone(),
        parts => union((0..).map(Token).zip(parts)),
    })
}

/// A printed DFA as it is, or else the subset construction's.
pub(super) fn dfa(case: &str) -> Result<Dfa, String> {
    case.parse().or_else(|_| determinize(&nfa(case)?))
}

pub(super) fn determinize(nfa: &Nfa) -> Result<Dfa, String> {
    Subset.build(nfa, MAX_CASE_STATES).ok_or_else(|| "the DFA is too large".into())
}

fn is_automaton(lines: &[&str]) -> bool {
    lines.first().is_some_and(|line| line.starts_with("start q"))
}

/// The case without one line, one edge, or a few characters of a pattern.
pub(super) fn shrink(case: &str) -> Vec<String> {
    let (arguments, lines) = split_arguments(case);
    let with_line = |at: usize, line: Option<&str>| {
        let kept = lines[..at].iter().copied().chain(line).chain(lines[at + 1..].iter().copied());
        format!("{arguments}{}", Vec::from_iter(kept).join("\n"))
    };
    let mut smaller = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        smaller.extend((lines.len() > 1).then(|| with_line(at, None)));
        let shorter: Vec<String> = if is_automaton(&lines) {
            let words: Vec<&str> = line.split(' ').collect();
            (1..words.len())
                .map(|gone| [&words[..gone], &words[gone + 1..]].concat().join(" "))
                .collect()
        } else {
            shorten(line)
        };
        smaller.extend(shorter.iter().map(|line| with_line(at, Some(line))));
    }
    smaller
}

/// The text without a run of characters, the longest first, or without a pair of parentheses.
pub(super) fn shorten(text: &str) -> Vec<String> {
    let chars: Vec<char> = text.chars().collect();
    let mut shorter = Vec::new();
    for length in [8, 5, 4, 3, 2, 1].into_iter().filter(|&length| length < chars.len()) {
        let without = |at: usize| chars[..at].iter().chain(&chars[at + length..]).collect();
        shorter.extend((0..=chars.len() - length).map(without));
    }
    for (open, _) in text.match_indices('(') {
        let closes = text.match_indices(')').filter(|&(close, _)| close > open);
        shorter.extend(
            closes.map(|(at, _)| [&text[..open], &text[open + 1..at], &text[at + 1..]].concat()),
        );
    }
    shorter
}
