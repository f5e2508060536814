//! What can be told of a rule's C without running it: what it returns, and where it switches to.

use super::{Condition, INITIAL};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Action {
    pub changes: Vec<Change>,
    pub returns: Option<Return>,
    /// Whether it has C that is not understood, so that the real scanner may behave otherwise.
    pub does_more: bool,
}

/// A change of start condition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Begin(usize),
    Push(usize),
    Pop,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Return {
    Name(String),
    /// `return yytext[0];`
    FirstByte,
    /// `return 0;` or `yyterminate();`
    EndOfInput,
}

/// Reads the action that `text` begins with, and returns its length too.
pub fn read(text: &str, conditions: &[Condition]) -> Result<(Action, usize), String> {
    let (words, length) = words(text)?;
    let mut action = Action::default();
    // The results of `return`s that depend on some condition.
    let mut possible: Vec<String> = Vec::new();
    for statement in statements(&words) {
        let Some(change) = change(statement, conditions) else {
            if let ["return", value @ ..] = statement {
                action.returns = Some(returned(value, &mut action.does_more));
                break;
            } else if let ["yyterminate", "(", ")"] = statement {
                action.returns = Some(Return::EndOfInput);
                break;
            } else if let ["break"] = statement {
                break;
            }
            action.does_more = true;
            let values = statement.split(|&word| word == "return").skip(1);
            possible
                .extend(values.filter_map(|rest| Some(rest.split(|&w| w == ";").next()?.concat())));
            continue;
        };
        action.changes.push(change);
    }
    if action.returns.is_none() && !possible.is_empty() {
        possible.dedup();
        action.returns = Some(Return::Name(possible.join("|")));
    }
    Ok((action, length))
}

fn change(statement: &[&str], conditions: &[Condition]) -> Option<Change> {
    let condition = |words| match unwrapped(words) {
        ["0"] => Some(INITIAL),
        [name] | [name, ",", _] => conditions.iter().position(|condition| condition.name == *name),
        _ => None,
    };
    match statement {
        ["BEGIN", target @ ..] => condition(target).map(Change::Begin),
        ["yy_push_state", target @ ..] => condition(target).map(Change::Push),
        ["yy_pop_state", ..] => Some(Change::Pop),
        _ => None,
    }
}

fn returned(value: &[&str], does_more: &mut bool) -> Return {
    match unwrapped(value) {
        [] | ["0" | "YY_NULL" | "YYEOF"] => Return::EndOfInput,
        ["yytext", "[", "0", "]"] | ["*", "yytext"] => Return::FirstByte,
        words => {
            *does_more |= words.len() > 1 && !words.contains(&":") || words.contains(&"?");
            *does_more |= words.contains(&"(");
            Return::Name(words.concat())
        }
    }
}

fn unwrapped<'a>(words: &'a [&'a str]) -> &'a [&'a str] {
    match words {
        ["(", inner @ .., ")"] if !inner.contains(&")") => inner,
        _ => words,
    }
}

/// The outermost statements, each without its `;`. Plain blocks are opened.
fn statements<'a>(words: &'a [&'a str]) -> Vec<&'a [&'a str]> {
    let (mut statements, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, &word) in words.iter().enumerate() {
        match word {
            "{" | "}" | ";" | "%" | "|" if at == start => start += 1,
            "{" | "(" => depth += 1,
            ")" => depth -= 1,
            "}" if depth > 1 => depth -= 1,
            "}" | ";" if depth <= i32::from(word == "}") => {
                statements.push(&words[start..at]);
                (start, depth) = (at + 1, 0);
            }
            _ => {}
        }
    }
    statements.extend(words.get(start..).filter(|rest| !rest.is_empty()));
    statements
}

/// C's tokens, up to the first line break that is in no braces or comment, and that length.
fn words(text: &str) -> Result<(Vec<&str>, usize), String> {
    let (mut words, mut rest, mut depth) = (Vec::new(), text, 0);
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    loop {
        let Some(next) = rest.chars().next() else {
            return Err("a `{` in this action is never closed".into());
        };
        let length = match next {
            '\n' if depth <= 0 => return Ok((words, text.len() - rest.len() + 1)),
            '/' if rest.starts_with("/*") => {
                rest[2..].find("*/").ok_or("a `/*` in this action is never closed")? + 4
            }
            '/' if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
            '"' | '\'' => quotation(rest, next),
            _ if is_in_name(next) => rest.find(|c| !is_in_name(c)).unwrap_or(rest.len()),
            _ => next.len_utf8(),
        };
        depth += i32::from(next == '{') - i32::from(next == '}');
        if !(next.is_whitespace() || next == '/' && length > 1) {
            words.push(&rest[..length]);
        }
        rest = &rest[length..];
    }
}

/// A quotation that its line does not close ends with the line.
fn quotation(text: &str, quote: char) -> usize {
    let mut chars = text.char_indices().skip(1);
    while let Some((at, next)) = chars.next() {
        match next {
            '\\' => _ = chars.next(),
            '\n' => return at,
            _ if next == quote => return at + 1,
            _ => {}
        }
    }
    text.len()
}
