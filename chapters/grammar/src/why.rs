//! Why a word is in a First or Follow set, or why it is not.

use phasebook_core::theory::{Grammar, SetsK, Symbol, Terminal, Tree};

use crate::derivation;
use crate::lookahead::{Lookahead, Words, occurrences};

/// A set to ask about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Set {
    First(Vec<Symbol>),
    Follow(Symbol),
}

impl Set {
    /// As `First(A b)` or `Follow_2(A)`.
    pub fn name(&self, grammar: &Grammar, k: usize) -> String {
        let index = if k == 1 { String::new() } else { format!("_{k}") };
        match self {
            Set::First(symbols) => format!("First{index}({})", grammar.show(symbols)),
            Set::Follow(symbol) => format!("Follow{index}({})", grammar.name(*symbol)),
        }
    }

    pub fn words(&self, lookahead: &mut Lookahead, sets: &SetsK) -> Option<Words> {
        match self {
            Set::First(symbols) => lookahead.first(sets, symbols),
            Set::Follow(symbol) => lookahead.follow(sets, *symbol),
        }
    }

    /// A shortest derivation that shows `word` to be in the set, unless it is very long.
    pub fn derivation(&self, grammar: &Grammar, word: &[Terminal], k: usize) -> Option<Vec<Tree>> {
        match self {
            Set::First(symbols) => derivation::of_first(grammar, symbols, word, k),
            Set::Follow(symbol) => derivation::of_follow(grammar, *symbol, word),
        }
    }

    /// A line for each place that the set gets words from, with those words. Any other is not in it.
    pub fn sources(&self, lookahead: &mut Lookahead, sets: &SetsK) -> Option<String> {
        let lines = match self {
            Set::First(symbols) => sources_of_first(symbols, lookahead, sets)?,
            Set::Follow(symbol) => sources_of_follow(*symbol, lookahead, sets)?,
        };
        Some(lines.join("\n"))
    }
}

/// The rules of a lone nonterminal, or else each symbol.
fn sources_of_first(
    symbols: &[Symbol],
    lookahead: &mut Lookahead,
    sets: &SetsK,
) -> Option<Vec<String>> {
    let grammar = lookahead.grammar;
    let mut line = |source: &str, symbols: &[Symbol]| {
        Some(format!("{source} gives {}", grammar.show_set(&lookahead.first(sets, symbols)?)))
    };
    if let [Symbol::Nonterminal(lhs)] = *symbols {
        let rules = grammar.rules.iter().filter(|(_, rule)| rule.lhs == lhs);
        rules.map(|(id, rule)| line(&grammar.show_rule(id), &rule.rhs)).collect()
    } else {
        symbols.iter().map(|&symbol| line(grammar.name(symbol), &[symbol])).collect()
    }
}

/// Each place where `symbol` stands on a right side.
fn sources_of_follow(
    symbol: Symbol,
    lookahead: &mut Lookahead,
    sets: &SetsK,
) -> Option<Vec<String>> {
    let grammar = lookahead.grammar;
    let mut lines = Vec::new();
    if symbol == grammar.start.into() {
        lines.push("being the start symbol gives {#}".into());
    }
    for (id, at) in occurrences(grammar, symbol) {
        let lhs = grammar.rules[id].lhs;
        let words = if sets.follow[lhs].is_empty() {
            format!("nothing: {} is unreachable", grammar.name(lhs))
        } else {
            grammar.show_set(&lookahead.after(sets, id, at + 1)?)
        };
        lines.push(format!("{} gives {words}", grammar.show_rule(id)));
    }
    if lines.is_empty() {
        lines.push(format!("no rule has {} on its right side", grammar.name(symbol)));
    }
    Some(lines)
}
