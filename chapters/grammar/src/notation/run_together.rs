//! Symbols written without blanks between them, as in `S -> aSb` or `F -> (expr)`.
//!
//! A word is split where that is the only sensible reading, refused where there are two, and kept
//! with a note where one terminal is likely but not sure.

use std::collections::BTreeSet;

pub enum Reading {
    Whole,
    /// One terminal, though the writer may have meant otherwise; with the reason.
    Doubtful(&'static str),
    Split(Vec<String>),
    /// With what it would be if it were split.
    Ambiguous(String),
}

/// Terminals that textbooks write in full even where all else is single letters.
const KEYWORDS: &[&str] = &[
    "id", "num", "int", "if", "then", "else", "fi", "while", "do", "od", "begin", "end", "and",
    "or", "not", "true", "false", "op", "other", "print", "add", "sub", "mul", "div", "mod",
];

pub struct Splitter<'a> {
    nonterminals: &'a BTreeSet<&'a str>,
    /// Whether every nonterminal is one capital letter, with perhaps a prime or an index.
    has_short_names: bool,
    /// Whether some word runs such a nonterminal together with other symbols.
    is_compact: bool,
    /// The letters and digits that are terminals on their own.
    letters: BTreeSet<char>,
}

impl<'a> Splitter<'a> {
    pub fn new(nonterminals: &'a BTreeSet<&'a str>, words: BTreeSet<&str>) -> Self {
        let is_short = |name: &&str| {
            let mut chars = name.chars();
            chars.next().is_some_and(char::is_uppercase) && !chars.any(char::is_alphabetic)
        };
        let has_short_names = nonterminals.iter().all(is_short);
        let mut splitter =
            Splitter { nonterminals, has_short_names, is_compact: false, letters: BTreeSet::new() };
        for word in words.into_iter().filter(|word| !nonterminals.contains(word)) {
            let parts = splitter.parts(word);
            if parts.len() == 1 || !splitter.has_stray_capital(&parts) {
                let singles = parts.iter().filter_map(|part| part.parse::<char>().ok());
                splitter.letters.extend(singles.filter(|c| c.is_alphanumeric()));
                splitter.is_compact |= has_short_names && splitter.has_nonterminal(&parts);
            }
        }
        splitter
    }

    /// Reads a word that is not a nonterminal.
    pub fn read(&self, word: &str) -> Reading {
        let parts = self.parts(word);
        if self.has_short_names && parts.len() > 1 && self.has_stray_capital(&parts) {
            let is_token_name = word.chars().all(|c| c.is_uppercase() || c == '_');
            return match (self.has_nonterminal(&parts), is_token_name && !self.is_compact) {
                (false, _) if word.chars().all(is_in_name) && !self.is_compact => Reading::Whole,
                (_, true) => Reading::Doubtful("not all its letters have rules"),
                _ => Reading::Ambiguous(parts.join(" ")),
            };
        }
        let is_hyphenated =
            word.contains(['-', '.']) && word.chars().all(|c| is_in_name(c) || "-.".contains(c));
        let names = || parts.iter().filter(|part| part.starts_with(is_in_name));
        if is_hyphenated && !self.is_compact && names().count() > 1 && names().any(|n| n.len() > 1)
        {
            if !self.has_nonterminal(&parts) {
                return Reading::Whole;
            } else if !names().all(|name| self.nonterminals.contains(name)) {
                return Reading::Doubtful("put blanks in it if it is several symbols");
            }
        }
        // `(*` and `*)` are operators where symbols are spaced; `()` is two brackets anywhere.
        let is_operator = !word.contains(is_in_name) && !word.chars().all(is_bracket);
        if is_operator && !self.is_compact {
            return if ["//", "#", "/*"].contains(&word) {
                Reading::Doubtful("a comment needs a line of its own")
            } else {
                Reading::Whole
            };
        }
        let mut symbols = Vec::new();
        for part in &parts {
            match self.read_part(part, parts.len() > 1) {
                Reading::Split(letters) => symbols.extend(letters),
                Reading::Ambiguous(guess) => return Reading::Ambiguous(word.replace(part, &guess)),
                whole if parts.len() == 1 => return whole,
                _ => symbols.push(part.to_string()),
            }
        }
        Reading::Split(symbols)
    }

    /// Decides whether a run of letters is one terminal.
    fn read_part(&self, part: &str, is_attached: bool) -> Reading {
        if self.nonterminals.contains(part) || KEYWORDS.contains(&part) {
            return Reading::Whole;
        }
        let letters: Vec<String> = part.chars().map(String::from).collect();
        if part.trim_end_matches('\'').parse().is_ok_and(char::is_uppercase) {
            return Reading::Doubtful("it has no rule");
        } else if letters.len() == 1 || !part.starts_with(is_in_name) {
            return Reading::Whole;
        }
        let is_made_of = |alphabet: &str| {
            part.chars().all(|c| self.letters.contains(&c) || alphabet.contains(c))
        };
        if self.is_compact && (is_made_of("abcde") || is_made_of("xyz") || is_made_of("012")) {
            Reading::Split(letters)
        } else if is_made_of("abc") || is_made_of("01") || (self.is_compact && is_attached) {
            Reading::Ambiguous(letters.join(" "))
        } else if let Some(guess) = self.around_nonterminals(part) {
            Reading::Ambiguous(guess)
        } else if self.has_short_names
            && letters.iter().filter(|c| c.starts_with(char::is_alphabetic)).count() > 1
        {
            Reading::Doubtful("put blanks in it if it is several")
        } else {
            Reading::Whole
        }
    }

    /// `term Tail` for `termTail`, or `a Rest b` for `aRestb`, where those are nonterminals.
    fn around_nonterminals(&self, mut rest: &str) -> Option<String> {
        let mut symbols = Vec::new();
        let mut has_nonterminal = false;
        while let Some(next) = rest.chars().next() {
            let name = self.longest_nonterminal(rest, |_| true);
            // A lone letter is a symbol only if a capital sets off what comes next, or it is last.
            let after = &rest[next.len_utf8()..];
            let is_lone = next.is_lowercase()
                && (after.starts_with(char::is_uppercase) || self.letters.contains(&next));
            let length = name.or(is_lone.then_some(next.len_utf8()))?;
            has_nonterminal |= name.is_some();
            symbols.push(&rest[..length]);
            rest = &rest[length..];
        }
        has_nonterminal.then(|| symbols.join(" "))
    }

    /// Cuts a word into nonterminals, runs of letters, brackets and runs of other punctuation.
    fn parts<'w>(&self, mut rest: &'w str) -> Vec<&'w str> {
        let mut parts = Vec::new();
        while let Some(next) = rest.chars().next() {
            let run = |continues: &dyn Fn(char) -> bool| {
                let after = &rest[next.len_utf8()..];
                rest.len() - after.trim_start_matches(continues).len()
            };
            let ends = |after: &str| {
                !after.starts_with('\'') && (self.has_short_names || !after.starts_with(is_in_name))
            };
            let length = self.longest_nonterminal(rest, ends).unwrap_or_else(|| match next {
                _ if is_bracket(next) => next.len_utf8(),
                _ if !is_in_name(next) => run(&|c| !is_in_name(c) && !is_bracket(c)),
                _ if !self.has_short_names => run(&is_in_name),
                _ if next.is_uppercase() => run(&|c| c == '\''),
                _ => run(&|c| is_in_name(c) && !c.is_uppercase()),
            });
            parts.push(&rest[..length]);
            rest = &rest[length..];
        }
        parts
    }

    fn longest_nonterminal(&self, text: &str, ends: impl Fn(&str) -> bool) -> Option<usize> {
        let lengths = text.char_indices().map(|(at, c)| at + c.len_utf8()).take(MAX_NAME_LENGTH);
        lengths.filter(|&at| self.nonterminals.contains(&text[..at]) && ends(&text[at..])).last()
    }

    fn has_nonterminal(&self, parts: &[&str]) -> bool {
        parts.iter().any(|part| self.nonterminals.contains(part))
    }

    fn has_stray_capital(&self, parts: &[&str]) -> bool {
        parts.iter().any(|p| p.starts_with(char::is_uppercase) && !self.nonterminals.contains(p))
    }
}

/// A longer name is recognised only where it stands alone.
const MAX_NAME_LENGTH: usize = 64;

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '\''
}

fn is_bracket(c: char) -> bool {
    "()[]{}".contains(c)
}
