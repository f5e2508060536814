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
        let grammar = lookahead.grammar;
        let mut lines = Vec::new();
        match *self {
            Set::First(ref symbols) => {
                let rules = grammar.rules.iter().filter(|(_, rule)| *symbols == [rule.lhs.into()]);
                for (id, rule) in rules {
                    let words = grammar.show_set(&lookahead.first(sets, &rule.rhs)?);
                    lines.push(format!("{} gives {words}", grammar.show_rule(id)));
                }
                if lines.is_empty() {
                    for &symbol in symbols {
                        let words = grammar.show_set(&lookahead.first(sets, &[symbol])?);
                        lines.push(format!("{} gives {words}", grammar.name(symbol)));
                    }
                }
            }
            Set::Follow(symbol) => {
                if symbol == grammar.start.into() {
                    lines.push("being the start symbol gives {#}".into());
                }
                for (id, at) in occurrences(grammar, symbol) {
                    let (lhs, rule) = (grammar.rules[id].lhs, grammar.show_rule(id));
                    lines.push(if sets.follow[lhs].is_empty() {
                        format!("{rule} gives nothing: {} is unreachable", grammar.name(lhs))
                    } else {
                        format!(
                            "{rule} gives {}",
                            grammar.show_set(&lookahead.after(sets, id, at + 1)?)
                        )
                    });
                }
                if lines.is_empty() {
                    lines.push(format!("no rule has {} on its right side", grammar.name(symbol)));
                }
            }
        }
        Some(lines.join("\n"))
    }
}
