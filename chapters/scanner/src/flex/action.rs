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
        match (statement, change(statement, conditions)) {
            (_, Some(change)) => action.changes.push(change),
            (["return", value @ ..], _) => {
                action.returns = Some(returned(value, &mut action.does_more));
            }
            (["yyterminate", "(", ")"], _) => action.returns = Some(Return::EndOfInput),
            (["break"], _) => break,
            _ => {
                action.does_more = true;
                possible.extend(values_returned_in(statement));
            }
        }
        if action.returns.is_some() {
            break;
        }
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

/// What each `return` inside an `if`, a loop or a `switch` gives.
fn values_returned_in(statement: &[&str]) -> impl Iterator<Item = String> {
    let after_returns = statement.split(|&word| word == "return").skip(1);
    after_returns.map(|rest| rest.iter().copied().take_while(|&word| word != ";").collect())
}

fn returned(value: &[&str], does_more: &mut bool) -> Return {
    match unwrapped(value) {
        [] | ["0" | "YY_NULL" | "YYEOF"] => Return::EndOfInput,
        ["yytext", "[", "0", "]"] | ["*", "yytext"] => Return::FirstByte,
        words => {
            // C++ may qualify a name, as in `Token::NUM`. Anything else is computed.
            let is_qualified =
                words.contains(&":") && !words.contains(&"?") && !words.contains(&"(");
            *does_more |= words.len() > 1 && !is_qualified;
            Return::Name(words.concat())
        }
    }
}

/// Without the parentheses around it, if any.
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
            // A statement ends at a `;` outside all brackets, or at the `}` of its outermost block.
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
        let is_comment = next == '/' && length > 1;
        if !next.is_whitespace() && !is_comment {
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
