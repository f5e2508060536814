//! Textbook notation: `E -> E + T | T`, in its many spellings.

use std::collections::BTreeSet;

use phasebook_core::text::ReadError;

use super::run_together::{Reading, Splitter};
use super::{Named, NamedRule, associativity, fail};

/// Longest first, where one begins another.
const ARROWS: &[&str] = &["-->", "->", "–>", "—>", "→", "⟶", "::=", "=>", "⇒", ":=", "=", ":"];
/// Those that are seldom terminals, and so can be trusted in the middle of a line.
const SURE_ARROWS: &[&str] = &["->", "→", "⟶", "::="];
pub const EMPTY_WORDS: &[&str] =
    &["ε", "ϵ", "𝜀", "ɛ", "є", "λ", "Λ", "eps", "epsilon", "\\epsilon", "\\varepsilon", "%empty"];

#[derive(Clone, PartialEq)]
enum Piece {
    /// May turn out to be several symbols.
    Bare(String),
    Quoted(String),
    Angled(String),
    Bar,
}

/// A nonterminal's alternatives, with the line of each piece.
struct Statement {
    line: usize,
    lhs: String,
    pieces: Vec<(usize, Piece)>,
}

pub fn read(text: &str) -> Result<Named, ReadError> {
    let mut named = Named::default();
    let (mut statements, directives) = statements(text)?;
    drop_terminators(&mut statements);

    let nonterminals: BTreeSet<&str> = statements.iter().map(|s| s.lhs.as_str()).collect();
    let pieces = statements.iter().flat_map(|statement| &statement.pieces);
    let words = pieces.filter_map(|(_, piece)| piece.bare());
    let splitter = Splitter::new(&nonterminals, words.collect());
    let mut names = Names { nonterminals: &nonterminals, splitter, noted: BTreeSet::new() };

    for (line, directive, pieces) in directives {
        let symbols = pieces.iter().filter_map(|piece| names.whole(piece)).collect();
        match (associativity(directive), directive) {
            (Some(associativity), _) => named.declare_level(associativity, symbols),
            (None, "%token") => named.terminals.extend(symbols.into_iter().map(|s| (s, None))),
            (None, "%start") => named.start = symbols.into_iter().next().map(|name| (line, name)),
            _ => return fail(line, format!("`{directive}` is not understood before a `%%` line")),
        }
    }
    for Statement { line, lhs, pieces } in &statements {
        for alternative in pieces.split(|(_, piece)| *piece == Piece::Bar) {
            let (symbols, precedence_of) = match alternative {
                [symbols @ .., (_, mark), (_, name)] if mark.bare() == Some("%prec") => {
                    (symbols, names.whole(name))
                }
                _ => (alternative, None),
            };
            let mut rhs = Vec::new();
            for (line, piece) in symbols {
                rhs.extend(names.of(*line, piece, &mut named)?);
            }
            named.rules.push(NamedRule { line: *line, lhs: lhs.clone(), rhs, precedence_of });
        }
    }
    Ok(named)
}

type Directive<'a> = (usize, &'a str, Vec<Piece>);

fn statements(text: &str) -> Result<(Vec<Statement>, Vec<Directive<'_>>), ReadError> {
    let (mut statements, mut directives) = (Vec::<Statement>::new(), Vec::new());
    let mut in_comment = false;
    for (line, text) in (1..).zip(text.lines()) {
        let mut text = text.trim();
        if in_comment || text.starts_with("/*") {
            in_comment = !text.contains("*/");
            text = text.split_once("*/").map_or("", |(_, after)| after.trim());
        }
        if text.is_empty() || ["#", "//", "```"].iter().any(|mark| text.starts_with(mark)) {
            continue;
        }
        if text.starts_with('%') {
            let (directive, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
            directives.push((line, directive, pieces(rest)));
            continue;
        }
        for text in split_rules(without_number(text)) {
            if let Some((lhs, rest)) = head(text, ARROWS) {
                statements.push(Statement { line, lhs: primes(lhs), pieces: located(line, rest) });
            } else if !statements.last_mut().is_some_and(|last| last.continue_with(line, text)) {
                return fail(line, not_a_rule(text));
            }
        }
    }
    Ok((statements, directives))
}

impl Statement {
    /// Adds a line that names no nonterminal. Returns whether it can be part of this statement.
    fn continue_with(&mut self, line: usize, text: &str) -> bool {
        if let Some(rest) = SURE_ARROWS.iter().find_map(|arrow| text.strip_prefix(arrow)) {
            self.pieces.push((line, Piece::Bar));
            self.pieces.extend(located(line, rest));
            return true;
        }
        let text = match self.pieces.last() {
            None => text,
            // A bar at the end of one line and another at the start of the next are one bar.
            Some((_, Piece::Bar)) => text.strip_prefix('|').unwrap_or(text),
            Some(_) if text.starts_with(['|', ';']) => text,
            Some(_) => return false,
        };
        self.pieces.extend(located(line, text));
        true
    }
}

fn located(line: usize, text: &str) -> Vec<(usize, Piece)> {
    pieces(text).into_iter().map(|piece| (line, piece)).collect()
}

fn not_a_rule(text: &str) -> &'static str {
    if SURE_ARROWS.iter().any(|arrow| text.contains(arrow)) {
        "a rule has one nonterminal before its arrow; write a name with blanks as `<like this>`"
    } else {
        "this line has no `->`; start a further alternative with `|`, or a comment with `#`"
    }
}

/// Drops the number from `1. S -> a` or `(1) S -> a`.
fn without_number(text: &str) -> &str {
    let Some((first, rest)) = text.split_once(char::is_whitespace) else { return text };
    let is_number = first.trim_matches(['(', ')', '.', ':', '[', ']']).parse::<u32>().is_ok();
    if is_number && head(rest.trim_start(), ARROWS).is_some() { rest.trim_start() } else { text }
}

/// Splits `S -> A b; A -> a` where a `;` or `,` comes before another rule.
fn split_rules(mut text: &str) -> Vec<&str> {
    let mut rules = Vec::new();
    while let Some(at) = (text.match_indices([';', ',']).map(|(at, _)| at))
        .find(|&at| at > 0 && head(text[at + 1..].trim_start(), SURE_ARROWS).is_some())
    {
        rules.push(&text[..at]);
        text = text[at + 1..].trim_start();
    }
    rules.push(text);
    rules
}

/// The nonterminal before an arrow, and the text after it.
fn head<'a>(text: &'a str, arrows: &[&str]) -> Option<(&'a str, &'a str)> {
    let after_arrow = |rest: &'a str| arrows.iter().find_map(|arrow| rest.strip_prefix(arrow));
    let length = angled(text).or_else(|| {
        text.starts_with(|c: char| c.is_alphabetic() || c == '_').then_some(())?;
        let is_in_name = |c: char| c.is_alphanumeric() || "_-.'’′`".contains(c);
        let ends = |&(at, c): &(usize, char)| !is_in_name(c) || after_arrow(&text[at..]).is_some();
        Some(text.char_indices().find(ends)?.0)
    })?;
    Some((&text[..length], after_arrow(text[length..].trim_start())?))
}

/// The length of the `<name>` that `text` begins with. `a < b > c` has none.
fn angled(text: &str) -> Option<usize> {
    let inner =
        text.strip_prefix(['<', '⟨']).filter(|rest| rest.starts_with(char::is_alphabetic))?;
    let (at, close) = (inner.char_indices())
        .find(|&(_, c)| !c.is_alphanumeric() && !" _-.'’′".contains(c))
        .filter(|&(at, c)| ['>', '⟩'].contains(&c) && !inner[..at].ends_with(' '))?;
    let rest = inner[at + close.len_utf8()..].trim_start_matches(['\'', '’', '′']);
    Some(text.len() - rest.len())
}

fn pieces(mut text: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut in_word = false;
    while let Some(next) = text.chars().next() {
        // Straight after a name, a quote is a prime.
        let after_name = matches!(pieces.last(), Some(Piece::Bare(word))
            if in_word && word.ends_with(|c: char| c.is_alphanumeric() || c == '\''));
        let quoted = quoted(text).filter(|_| !after_name || next == '"');
        let mut length = next.len_utf8();
        if let Some((content, whole)) = quoted {
            pieces.push(Piece::Quoted(content));
            length = whole;
        } else if let Some(whole) = angled(text) {
            pieces.push(Piece::Angled(primes(&text[..whole])));
            length = whole;
        } else if ['|', '∣'].contains(&next) {
            pieces.push(Piece::Bar);
        } else if !next.is_whitespace() {
            match pieces.last_mut() {
                Some(Piece::Bare(word)) if in_word => *word += &primes(&text[..length]),
                _ => pieces.push(Piece::Bare(next.into())),
            }
        }
        in_word = !next.is_whitespace();
        text = &text[length..];
    }
    pieces
}

/// The content and whole length of the quotation that `text` begins with.
fn quoted(text: &str) -> Option<(String, usize)> {
    let quotes = [('\'', '\''), ('"', '"'), ('‘', '’'), ('“', '”')];
    let (inner, close) = quotes.iter().find_map(|&(o, c)| Some((text.strip_prefix(o)?, c)))?;
    let escaped = inner.strip_prefix('\\').and_then(|rest| rest.strip_prefix(close));
    let (content, rest) = match escaped.and_then(|rest| rest.strip_prefix(close)) {
        Some(rest) => (close.into(), rest),
        None => inner.split_once(close).map(|(content, rest)| (content.to_owned(), rest))?,
    };
    Some((content, text.len() - rest.len()))
}

pub fn primes(name: &str) -> String {
    name.replace(['’', '′'], "'").replace('″', "''")
}

/// A `;` or `.` that ends every one of several rules is punctuation, not a terminal.
fn drop_terminators(statements: &mut [Statement]) {
    for mark in [';', '.'] {
        let ends = |statement: &Statement| matches!(statement.pieces.last(), Some((_, Piece::Bare(word))) if word.ends_with(mark));
        if statements.len() > 1 && statements.iter().all(ends) {
            for statement in statements.iter_mut() {
                if let Some((_, Piece::Bare(word))) = statement.pieces.last_mut() {
                    word.pop();
                }
            }
            return;
        }
    }
}

impl Piece {
    fn bare(&self) -> Option<&str> {
        if let Piece::Bare(word) = self { Some(word) } else { None }
    }
}

/// Makes pieces into the names of symbols.
struct Names<'a> {
    nonterminals: &'a BTreeSet<&'a str>,
    splitter: Splitter<'a>,
    /// Each word gets one note at most.
    noted: BTreeSet<String>,
}

impl Names<'_> {
    fn of(
        &mut self,
        line: usize,
        piece: &Piece,
        named: &mut Named,
    ) -> Result<Vec<String>, ReadError> {
        let Some(name) = self.whole(piece) else { return Ok(Vec::new()) };
        let is_declared = named.terminals.iter().any(|(terminal, _)| *terminal == name);
        let reading = match piece {
            _ if is_declared || self.nonterminals.contains(&*name) => Reading::Whole,
            Piece::Bare(word) => self.splitter.read(word),
            Piece::Angled(_) => Reading::Doubtful("it has no rule"),
            _ => Reading::Whole,
        };
        let (names, note) = match reading {
            Reading::Whole => (vec![name.clone()], None),
            Reading::Doubtful(why) => {
                (vec![name.clone()], Some(format!("`{name}` is read as one terminal: {why}")))
            }
            Reading::Split(parts) => {
                let note = format!("`{name}` is read as `{}`", parts.join(" "));
                let parts = parts.into_iter().filter_map(|part| self.whole(&Piece::Bare(part)));
                (parts.collect(), Some(note))
            }
            Reading::Ambiguous(guess) => {
                let fix = format!("write `{guess}` for several symbols, or `\"{name}\"` for one");
                return fail(line, format!("`{name}` could be symbols run together: {fix}"));
            }
        };
        if let Some(note) = note.filter(|_| self.noted.insert(name)) {
            named.note(line, note);
        }
        Ok(names)
    }

    /// The name of a piece that is taken as one symbol, or `None` for the empty word.
    fn whole(&self, piece: &Piece) -> Option<String> {
        let is_empty_word = |word: &str| {
            word.is_empty() || EMPTY_WORDS.iter().any(|empty| empty.eq_ignore_ascii_case(word))
        };
        match piece {
            Piece::Bare(name) | Piece::Angled(name) if self.nonterminals.contains(&**name) => {
                Some(name.clone())
            }
            Piece::Bare(word) if is_empty_word(word) => None,
            Piece::Bare(word) if word == "#" => Some("'#'".into()),
            Piece::Bare(word) => Some(word.clone()),
            Piece::Angled(name) => {
                let inner = name.trim_matches(['<', '>', '⟨', '⟩']);
                (!is_empty_word(inner) && inner != "empty").then(|| name.clone())
            }
            Piece::Quoted(text) if text.is_empty() => None,
            // The quotes stay wherever the bare word would be read as something else.
            Piece::Quoted(text) => {
                let is_special = is_empty_word(text) || self.nonterminals.contains(&**text);
                let needs_quotes = is_special
                    || text == "#"
                    || text.contains(|c: char| c.is_whitespace() || "|'\"".contains(c));
                let quote = if text.contains('\'') { '"' } else { '\'' };
                Some(if needs_quotes { format!("{quote}{text}{quote}") } else { text.clone() })
            }
            Piece::Bar => None,
        }
    }
}
