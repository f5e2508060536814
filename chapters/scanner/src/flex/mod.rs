//! Reading a flex specification: definitions, `%%`, rules, and perhaps `%%` and C.

mod action;
mod pattern;

use std::collections::BTreeMap;

use phasebook_core::support::Table;
use phasebook_core::text::ReadError;
use phasebook_core::theory::Token;

pub use action::{Action, Change, Return};
pub use pattern::{MAX_EXPANDED_BYTES, Pattern};

/// The start condition that scanning begins in.
pub const INITIAL: usize = 0;
pub const MAX_CONDITIONS: usize = 1_000;

#[derive(Clone, Debug, Default)]
pub struct Spec {
    pub conditions: Vec<Condition>,
    /// The last is flex's default rule, which takes any one byte and has line 0.
    pub rules: Table<Token, Rule>,
    pub ignores_case: bool,
    /// `%option nodefault`: a byte that no rule matches is an error.
    pub has_no_default: bool,
    /// Where flex takes the file otherwise than its writer is likely to have meant.
    pub notes: Vec<ReadError>,
}

#[derive(Clone, Debug)]
pub struct Condition {
    pub name: String,
    /// Whether only the rules that name it apply.
    pub is_exclusive: bool,
    /// Its `<<EOF>>` rule.
    pub at_end: Option<Token>,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub line: usize,
    /// The pattern as it was written.
    pub text: String,
    /// `None` for `<<EOF>>`.
    pub pattern: Option<Pattern>,
    pub conditions: Vec<usize>,
    pub action: Action,
}

pub fn read(text: &str) -> Result<Spec, ReadError> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n") + "\n";
    let mut reader = Reader { rest: &text, line: 1, room: MAX_EXPANDED_BYTES, ..Reader::default() };
    reader.declare_condition("INITIAL", false)?;
    reader.definitions()?;
    reader.rules()?;
    let mut spec = reader.spec;
    spec.rules.push(Rule {
        line: 0,
        text: "default".into(),
        pattern: Some(Pattern { head: "(?s:.)".into(), ..Pattern::default() }),
        conditions: (0..spec.conditions.len()).collect(),
        action: Action::default(),
    });
    Ok(spec)
}

impl Spec {
    pub fn default_rule(&self) -> Token {
        Token(self.rules.len() as u32 - 1)
    }
}

#[derive(Default)]
struct Reader<'a> {
    /// Ends in a line break, unless it is empty.
    rest: &'a str,
    line: usize,
    definitions: BTreeMap<&'a str, &'a str>,
    /// How many more bytes patterns may expand to.
    room: usize,
    spec: Spec,
}

impl<'a> Reader<'a> {
    fn definitions(&mut self) -> Result<(), ReadError> {
        while !self.rest.starts_with("%%") {
            if self.rest.is_empty() {
                self.line = 1;
                return self.fail("there is no `%%` line, after which the rules would come");
            }
            if self.skip_code()? {
                continue;
            }
            let text = self.this_line();
            let (name, value) = text.split_once([' ', '\t']).unwrap_or((text, ""));
            if text.trim() == "%%" {
                return self.fail("`%%` must not be indented");
            } else if name.contains('\u{a0}') && has_text(text) {
                return self.fail("a no-break space is not a blank to flex");
            } else if text.starts_with('%') {
                self.directive(name, value)?;
            } else if pattern::is_name(name) && !value.trim().is_empty() {
                if self.definitions.insert(name, pattern::without_comment(value)).is_some() {
                    return self.fail(format!("`{name}` is defined twice"));
                }
            } else if !name.is_empty() && !name.starts_with("//") {
                return self.fail("expected a definition like `DIGIT [0-9]`, or `%%`");
            }
            self.next_line();
        }
        if has_text(&self.this_line()["%%".len()..]) {
            self.note("what follows `%%` on its line is skipped");
        }
        self.next_line();
        Ok(())
    }

    fn directive(&mut self, name: &str, value: &str) -> Result<(), ReadError> {
        let words = value.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let mut words = words.take_while(|word| !word.starts_with('/'));
        match name.to_ascii_lowercase().as_str() {
            "%option" => words.for_each(|option| match option {
                "case-insensitive" | "caseless" => self.spec.ignores_case = true,
                "case-sensitive" | "caseful" => self.spec.ignores_case = false,
                "nodefault" | "default" => self.spec.has_no_default = option == "nodefault",
                _ => {}
            }),
            kind if kind.starts_with("%s") || kind.starts_with("%x") => {
                words.try_for_each(|word| self.declare_condition(word, kind.starts_with("%x")))?
            }
            "%array" | "%pointer" | "%a" | "%e" | "%k" | "%n" | "%o" | "%p" => {}
            _ => return self.fail(format!("flex has no directive `{name}`")),
        }
        Ok(())
    }

    fn declare_condition(&mut self, name: &str, is_exclusive: bool) -> Result<(), ReadError> {
        if self.spec.conditions.len() == MAX_CONDITIONS {
            return self.fail(format!("there are more than {MAX_CONDITIONS} start conditions"));
        }
        if self.spec.conditions.iter().all(|condition| condition.name != name) {
            self.spec.conditions.push(Condition { name: name.into(), is_exclusive, at_end: None });
        }
        Ok(())
    }

    fn rules(&mut self) -> Result<(), ReadError> {
        // Each open `<A,B>{`, with its line and all the conditions in force inside it.
        let mut scopes: Vec<(usize, Vec<usize>)> = Vec::new();
        // The rules whose action is `|`.
        let mut sharing = Vec::new();
        while !self.rest.is_empty() && !self.rest.starts_with("%%") {
            if !scopes.is_empty() {
                self.skip_blanks();
            }
            if self.skip_code()? {
                continue;
            }
            if self.rest.starts_with([' ', '\t', '\n']) || self.rest.starts_with("//") {
                self.skip_indented();
                continue;
            }
            if self.rest.starts_with('}') && scopes.pop().is_some() {
                self.advance(1);
                continue;
            }
            let mut conditions = scopes.last().map_or(Vec::new(), |scope| scope.1.clone());
            if self.rest.starts_with('<') && !self.rest.starts_with("<<EOF>>") {
                conditions.extend(self.conditions()?);
                conditions.sort();
                conditions.dedup();
                let line = self.line;
                if self.open_scope() {
                    scopes.push((line, conditions));
                    continue;
                }
            }
            sharing.push(self.rule(conditions)?);
            if let Some(action) = self.action()? {
                for rule in sharing.drain(..) {
                    self.spec.rules[rule].action = action.clone();
                }
            }
        }
        match (scopes.last(), sharing.last()) {
            (Some(&(line, _)), _) => fail(line, "this `{` is never closed"),
            (_, Some(&rule)) => fail(self.spec.rules[rule].line, "no rule follows this `|`"),
            _ => Ok(()),
        }
    }

    /// Before the first rule, such a line may declare a variable. Later it is seldom meant as C.
    fn skip_indented(&mut self) {
        let text = self.this_line();
        if has_text(text) && (!self.spec.rules.is_empty() || text.contains("return")) {
            self.note("an indented line is C code to flex, not a rule or an action: it is skipped");
        }
        self.next_line();
    }

    /// Goes past a `{` that opens a scope. The one in `<A>{NAME}` does not.
    fn open_scope(&mut self) -> bool {
        let Some(after) = self.rest.trim_start().strip_prefix('{') else { return false };
        let is_scope = after.starts_with([' ', '\t', '\n', '/']);
        if is_scope {
            self.advance(self.rest.len() - after.len());
        }
        is_scope
    }

    /// `<A,B>` or `<*>`
    fn conditions(&mut self) -> Result<Vec<usize>, ReadError> {
        let Some((list, _)) = self.this_line()[1..].split_once('>') else {
            return self.fail("this `<` is never closed; write `\"<\"` to match one");
        };
        let all = &self.spec.conditions;
        let mut conditions = Vec::new();
        for name in list.split(',').map(str::trim) {
            match all.iter().position(|condition| condition.name == name) {
                Some(index) => conditions.push(index),
                None if name == "*" => conditions.extend(0..all.len()),
                None => {
                    return self.fail(format!("no `%s` or `%x` declares the condition `{name}`"));
                }
            }
        }
        self.advance(list.len() + 2);
        Ok(conditions)
    }

    fn rule(&mut self, mut conditions: Vec<usize>) -> Result<Token, ReadError> {
        let (id, line) = (self.spec.rules.next_id(), self.line);
        let (pattern, length) = if self.rest.starts_with("<<EOF>>") {
            (None, "<<EOF>>".len())
        } else {
            let read = pattern::read(self.rest, &self.definitions, &mut self.room);
            read.map(|(pattern, length)| (Some(pattern), length)).or_else(|why| self.fail(why))?
        };
        let (all, is_eof) = (&mut self.spec.conditions, pattern.is_none());
        if conditions.is_empty() {
            // A bare `<<EOF>>` is for the exclusive conditions too.
            conditions.extend((0..all.len()).filter(|&at| is_eof || !all[at].is_exclusive));
        }
        if is_eof {
            for &condition in &conditions {
                all[condition].at_end.get_or_insert(id);
            }
        }
        if self.rest.starts_with('“') && self.rest[..length].ends_with('”') {
            self.note("curly quotes quote nothing, and are matched themselves: write `\"`");
        }
        let (text, action) = (self.advance(length).to_owned(), Action::default());
        Ok(self.spec.rules.push(Rule { line, text, pattern, conditions, action }))
    }

    /// `None` for `|`.
    fn action(&mut self) -> Result<Option<Action>, ReadError> {
        self.skip_blanks();
        let is_shared = self.rest.starts_with('|');
        let (action, length) =
            action::read(self.rest, &self.spec.conditions).or_else(|why| self.fail(why))?;
        self.advance(length);
        Ok((!is_shared).then_some(action))
    }

    /// Skips a `%{ %}`, a `%top{ }` or a comment, and returns whether there was one.
    fn skip_code(&mut self) -> Result<bool, ReadError> {
        let text = self.rest.trim_start_matches([' ', '\t']);
        let blocks = [("%{", "%}"), ("%top", "\n}"), ("/*", "*/")];
        let Some((open, close)) = blocks.into_iter().find(|(open, _)| text.starts_with(open))
        else {
            return Ok(false);
        };
        // Inside `%{`, only a `%}` that begins or ends a line counts.
        let is_close = |&at: &usize| {
            let is_first = text[..at].trim_end_matches([' ', '\t']).ends_with('\n');
            open != "%{" || is_first || text[at + 2..].trim_start_matches(' ').starts_with('\n')
        };
        let Some(end) = text.match_indices(close).map(|(at, _)| at).find(is_close) else {
            return self.fail(format!("this `{open}` is never closed"));
        };
        self.advance(self.rest.len() - text.len() + end + close.len());
        self.next_line();
        Ok(true)
    }

    fn this_line(&self) -> &'a str {
        self.rest.lines().next().unwrap_or_default()
    }

    fn next_line(&mut self) {
        self.advance(self.rest.len().min(self.this_line().len() + 1));
    }

    fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_start_matches([' ', '\t']);
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let passed;
        (passed, self.rest) = self.rest.split_at(length);
        self.line += passed.matches('\n').count();
        passed
    }

    fn note(&mut self, message: &str) {
        self.spec.notes.push(ReadError { line: self.line, message: message.into() });
    }

    fn fail<T>(&self, message: impl Into<String>) -> Result<T, ReadError> {
        fail(self.line, message)
    }
}

/// Whether a line has more than blanks and a comment.
fn has_text(line: &str) -> bool {
    let text = line.trim_start();
    !text.is_empty() && !text.starts_with("//") && !text.starts_with("/*")
}

pub(crate) fn fail<T>(line: usize, message: impl Into<String>) -> Result<T, ReadError> {
    Err(ReadError { line, message: message.into() })
}
