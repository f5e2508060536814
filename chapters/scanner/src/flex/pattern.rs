//! What a rule's pattern has beyond a regular expression: `{NAME}`, `^`, `/` and `$`.

use std::collections::BTreeMap;

use phasebook_core::theory::MAX_REGEX_DEPTH;

/// Definitions that use each other can double at each level. All patterns together may reach this.
pub const MAX_EXPANDED_BYTES: usize = 8 << 20;

/// Its parts are plain patterns in ASCII, with every name expanded.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pattern {
    /// `^`
    pub at_line_start: bool,
    pub head: String,
    /// What must come next, though it is left for the next match.
    pub trailing: Option<String>,
}

/// Reads the pattern that `text` begins with, and returns its length too.
pub fn read(
    text: &str,
    definitions: &BTreeMap<&str, &str>,
    room: &mut usize,
) -> Result<(Pattern, usize), String> {
    let mut expander = Expander {
        definitions,
        room,
        text: String::new(),
        groups: vec![],
        slash: None,
        names: vec![],
    };
    let length = expander.expand(text)?;
    let Expander { mut text, groups, slash, .. } = expander;
    if !groups.is_empty() {
        return Err("a `(` is never closed; a blank outside quotes ends the pattern".into());
    }
    let mut trailing = slash.map(|at| text.split_off(at));
    if ends_in_anchor(trailing.as_ref().unwrap_or(&text)) {
        if trailing.replace("\\n".into()).is_some() {
            return Err("a pattern cannot have both `/` and `$`".into());
        }
        text.pop();
    }
    let head = text.strip_prefix('^').unwrap_or(&text).to_owned();
    Ok((Pattern { at_line_start: text.starts_with('^'), head, trailing }, length))
}

/// Whether `text` ends in a `$` that is not escaped and not alone.
fn ends_in_anchor(text: &str) -> bool {
    let backslashes = |rest: &str| rest.len() - rest.trim_end_matches('\\').len();
    text.strip_suffix('$').is_some_and(|rest| !rest.is_empty() && backslashes(rest) % 2 == 0)
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
}

/// A definition's pattern, without the blanks or comment after it.
pub fn without_comment(value: &str) -> &str {
    let (value, mut end) = (value.trim_start(), 0);
    loop {
        let rest = value[end..].trim_start();
        let is_comment = rest.starts_with("/*") || rest.starts_with("//");
        if rest.is_empty() || (is_comment && rest.len() < value.len() - end) {
            return &value[..end];
        }
        end += unit(&value[end..]).unwrap_or(1);
    }
}

struct Expander<'a> {
    definitions: &'a BTreeMap<&'a str, &'a str>,
    room: &'a mut usize,
    text: String,
    /// For each open `(`, whether blanks are allowed in it.
    groups: Vec<bool>,
    /// Where in `text` the trailing context begins.
    slash: Option<usize>,
    /// The definitions being expanded.
    names: Vec<&'a str>,
}

impl<'a> Expander<'a> {
    /// Copies up to the blank that ends the pattern, and returns how far that is.
    fn expand(&mut self, text: &'a str) -> Result<usize, String> {
        let mut rest = text;
        while let Some(next) = rest.chars().next() {
            let allows_blanks = self.groups.last() == Some(&true);
            let mut length = unit(rest).ok_or(format!("a `{next}` is never closed"))?;
            let braced = rest.strip_prefix('{').and_then(|rest| rest.split_once('}'));
            match (next, braced.map(|(name, _)| name).filter(|name| is_name(name))) {
                (' ' | '\t' | '\n', _) if !allows_blanks => break,
                ('\u{a0}', _) => return Err("a no-break space is not a blank to flex".into()),
                ('{', _) if !allows_blanks && rest[1..].starts_with([' ', '\t', '\n']) => {
                    return Err("an action begins on its pattern's line, after a blank".into());
                }
                (_, Some(name)) => {
                    self.expand_name(name)?;
                    length = name.len() + 2;
                }
                ('/', _) if allows_blanks && rest.starts_with("/*") => {
                    length = rest.find("*/").ok_or("a `/*` is never closed")? + 2;
                }
                ('/', _) if self.groups.is_empty() && self.slash.is_none() => {
                    self.slash = Some(self.text.len());
                }
                ('(', _) if length == 1 => {
                    let (on, off) = flags(rest);
                    self.groups.push((allows_blanks || on.contains('x')) && !off.contains('x'));
                    self.copy("(")?;
                }
                (')', _) => {
                    self.groups.pop().ok_or("a `)` closes nothing")?;
                    self.copy(")")?;
                }
                _ => self.copy(&rest[..length])?,
            }
            rest = &rest[length..];
        }
        Ok(text.len() - rest.len())
    }

    /// In parentheses, as flex does, unless they would disarm a `^` or `$`.
    fn expand_name(&mut self, name: &'a str) -> Result<(), String> {
        let Some(&body) = self.definitions.get(name) else {
            return Err(format!("`{{{name}}}` is not defined on any unindented line"));
        };
        if self.names.contains(&name) {
            return Err(format!("`{{{name}}}` is defined in terms of itself"));
        } else if self.names.len() == MAX_REGEX_DEPTH {
            return Err(format!("definitions nest more than {MAX_REGEX_DEPTH} deep"));
        }
        let is_bare = body.starts_with('^') || body.ends_with('$');
        self.names.push(name);
        self.copy(if is_bare { "" } else { "(" })?;
        if self.expand(body)? < body.len() {
            return Err(format!(
                "`{{{name}}}` is `{body}`, with a blank outside quotes and classes"
            ));
        }
        self.names.pop();
        self.copy(if is_bare { "" } else { ")" })
    }

    /// To flex, a character beyond ASCII is just its bytes.
    fn copy(&mut self, piece: &str) -> Result<(), String> {
        *self.room = self.room.checked_sub(piece.len().max(1)).ok_or_else(|| {
            format!("the patterns expand to more than {} MiB", MAX_EXPANDED_BYTES >> 20)
        })?;
        if piece.contains(char::REPLACEMENT_CHARACTER) {
            return Err(
                "this pattern is not UTF-8: save the file so, or write bytes as `\\xe9`".into()
            );
        }
        let mut is_escaped = false;
        for byte in piece.bytes() {
            match (byte.is_ascii(), is_escaped) {
                (true, _) => self.text.push(byte.into()),
                (false, true) => self.text += &format!("x{byte:02x}"),
                (false, false) => self.text += &format!("\\x{byte:02x}"),
            }
            is_escaped = byte == b'\\' && !is_escaped;
        }
        Ok(())
    }
}

/// The flags that the group at the start of `text` turns on, and those that it turns off.
fn flags(text: &str) -> (&str, &str) {
    let flags = text.strip_prefix("(?").and_then(|rest| rest.split_once(':'));
    let flags = flags.map_or("", |(flags, _)| flags);
    flags.split_once('-').unwrap_or((flags, ""))
}

/// The length of the string, class, comment, escape or character that `text` begins with.
fn unit(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let (mut at, close) = match bytes {
        [b'"', ..] => (1, b'"'),
        [b'[', b'^', b']', ..] => (3, b']'),
        [b'[', b']', ..] => (2, b']'),
        [b'[', ..] => (1, b']'),
        [b'(', b'?', b'#', ..] => return Some(text.find(')')? + 1),
        [b'\\', ..] => return Some(text.ceil_char_boundary(2)),
        _ => return Some(text.ceil_char_boundary(1)),
    };
    loop {
        at += match &bytes[at..] {
            [] | [b'\n', ..] => return None,
            [byte, ..] if *byte == close => return Some(at + 1),
            [b'\\', _, ..] => 2,
            [b'[', b':', name @ ..] if close == b']' => {
                let length =
                    name.iter().take_while(|c| c.is_ascii_alphabetic() || **c == b'^').count();
                if name[length..].starts_with(b":]") { length + 4 } else { 1 }
            }
            _ => 1,
        };
    }
}
