//! Strings of a known grammar's symbols, such as `id+id*id` or `T E'`.

use std::collections::BTreeMap;

use phasebook_core::theory::{END, Grammar, Symbol, Terminal};

use super::textbook::{EMPTY_WORDS, primes};

/// Reads `text`, with or without blanks between the symbols. The end of the input may be written
/// `#` or `$`, unless the grammar has a terminal of that name.
pub fn symbols(
    grammar: &Grammar,
    aliases: &[(String, Terminal)],
    text: &str,
) -> Result<Vec<Symbol>, String> {
    let terminals = grammar.terminals.iter().map(|(id, name)| (name.as_str(), id));
    let terminals = terminals.chain(aliases.iter().map(|(alias, id)| (alias.as_str(), *id)));
    // A later spelling replaces an earlier one, so exact names come last.
    let mut names = BTreeMap::from([("$", Some(Symbol::from(END))), ("#", Some(END.into()))]);
    names.extend(EMPTY_WORDS.iter().map(|&word| (word, None)));
    let terminals: Vec<_> = terminals.filter(|&(name, _)| name != "#").collect();
    names.extend(terminals.iter().map(|&(name, id)| (unquoted(name), Some(id.into()))));
    names.extend(terminals.iter().map(|&(name, id)| (name, Some(id.into()))));
    names.extend(grammar.nonterminals.iter().map(|(id, name)| (name.as_str(), Some(id.into()))));

    let text = primes(text);
    let mut rest = text.trim_start();
    let mut symbols = Vec::new();
    while let Some(word) = rest.split_whitespace().next() {
        let fitting =
            names.iter().filter(|(name, _)| !name.trim().is_empty() && rest.starts_with(**name));
        let longest = fitting.map(|(name, symbol)| (name.len(), *symbol)).max();
        let quoted = || Some((word.len(), *names.get(unquoted(word))?));
        let Some((length, symbol)) = longest.or_else(quoted) else {
            let start = text[..text.len() - rest.len()].rsplit(char::is_whitespace).next();
            return Err(format!("`{}{word}` is not a symbol of the grammar", start.unwrap_or("")));
        };
        symbols.extend(symbol);
        rest = rest[length..].trim_start();
    }
    Ok(symbols)
}

fn unquoted(name: &str) -> &str {
    let inside = |quote| name.strip_prefix(quote)?.strip_suffix(quote);
    inside('\'').or(inside('"')).unwrap_or(name)
}
