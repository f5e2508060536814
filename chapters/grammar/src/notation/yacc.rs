//! yacc and bison files. Their C is skipped, and so is whatever does not change the grammar.

use std::collections::BTreeSet;

use phasebook_core::text::ReadError;

use super::{Named, NamedRule, associativity, fail};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Name,
    /// `'+'`
    Character,
    /// `"<="`
    String,
    Number,
    /// `%token`
    Directive,
    /// `{ … }`
    Code,
    Mark,
    /// `%%`, or the end of the file.
    SectionEnd,
}

#[derive(Clone, Copy)]
struct Token<'a> {
    kind: Kind,
    text: &'a str,
    line: usize,
}

/// Whether `text` has a `%%`, or is a bare rules section such as `list : list item | ;`.
pub fn is_yacc(text: &str) -> bool {
    let is_rules = |tokens: Vec<Token>| match tokens[..] {
        [_, colon, equals, .., last, _] => {
            [colon.text, last.text] == [":", ";"] && !":=".contains(equals.text)
        }
        _ => false,
    };
    has_sections(text) || tokens(text).is_ok_and(is_rules)
}

fn has_sections(text: &str) -> bool {
    text.lines().any(|line| line.trim().starts_with("%%") || line.trim().ends_with("%%"))
}

pub fn read(text: &str) -> Result<Named, ReadError> {
    let tokens = tokens(text)?;
    let mut reader = Reader { tokens: &tokens, named: Named::default(), mid_rule_actions: 0 };
    if has_sections(text) {
        while reader.peek().kind != Kind::SectionEnd {
            reader.declaration()?;
        }
        reader.take();
    }
    while reader.peek().kind != Kind::SectionEnd {
        if reader.at_rule() { reader.rules()? } else { reader.declaration()? }
    }
    reader.note_undeclared();
    Ok(reader.named)
}

struct Reader<'a> {
    /// The last is a `SectionEnd`, which is never taken.
    tokens: &'a [Token<'a>],
    named: Named,
    mid_rule_actions: usize,
}

impl<'a> Reader<'a> {
    /// declaration -> DIRECTIVE argument* | ';'
    fn declaration(&mut self) -> Result<(), ReadError> {
        let directive = self.take();
        if directive.text == ";" {
            return Ok(());
        } else if directive.kind != Kind::Directive {
            let expected = "expected a `%` declaration or a rule like `name : symbols ;`";
            return fail(directive.line, format!("{expected}, found `{}`", brief(directive)));
        }
        let mut arguments = Vec::new();
        while !matches!(self.peek().kind, Kind::Directive | Kind::SectionEnd) && !self.at_rule() {
            arguments.push(self.take());
        }
        let names = || arguments.iter().filter(|token| token.is_symbol()).map(Token::name);
        match (associativity(directive.text), directive.text.replace('_', "-").as_str()) {
            (Some(associativity), _) => self.named.declare_level(associativity, names().collect()),
            (_, "%token" | "%term") => self.declare_tokens(&arguments),
            (_, "%start") if names().count() > 1 => {
                return fail(directive.line, "only one start symbol is supported");
            }
            (_, "%start") => self.named.start = names().next().map(|name| (directive.line, name)),
            (_, "%no-default-prec") => self.named.no_default_precedence = true,
            (_, "%default-prec") => self.named.no_default_precedence = false,
            (_, "%define") if arguments.first().is_some_and(|a| a.text.starts_with("lr.")) => {
                let message = format!("`%define {}` is ignored", arguments[0].text);
                self.named.note(directive.line, message);
            }
            _ => {}
        }
        Ok(())
    }

    /// Each is `NAME NUMBER? "alias"?`. The token with the number 0 is the end of the input.
    fn declare_tokens(&mut self, arguments: &[Token]) {
        let mut last = String::new();
        for token in arguments {
            match token.kind {
                Kind::Name if token.text == "_" => {}
                Kind::Name | Kind::Character => {
                    last = token.name();
                    self.named.terminals.push((last.clone(), None));
                }
                Kind::Number if token.text == "0" => {
                    self.named.aliases.push((last.clone(), "#".into()))
                }
                Kind::String if !last.is_empty() => {
                    self.named.aliases.push((token.name(), last.clone()))
                }
                _ => {}
            }
        }
    }

    /// rules -> NAME ':' alternative (';'* '|' alternative)* ';'*
    fn rules(&mut self) -> Result<(), ReadError> {
        let lhs = self.take();
        self.named.start.get_or_insert((lhs.line, lhs.name()));
        loop {
            self.take();
            self.alternative(lhs)?;
            while self.peek().text == ";" {
                self.take();
            }
            if self.peek().text != "|" {
                return Ok(());
            }
        }
    }

    /// An action that more follows is an empty nonterminal of its own, as it must run at that point.
    fn alternative(&mut self, lhs: Token) -> Result<(), ReadError> {
        let line = self.peek().line;
        let mut rule = NamedRule { line, lhs: lhs.name(), rhs: Vec::new(), precedence_of: None };
        let mut after_action = false;
        while !self.at_rule() {
            let token = self.peek();
            match (token.kind, token.text) {
                _ if token.is_symbol() || token.kind == Kind::Code => {
                    if std::mem::replace(&mut after_action, token.kind == Kind::Code) {
                        rule.rhs.push(self.mid_rule_action(token.line));
                    }
                    rule.rhs.extend(token.is_symbol().then(|| token.name()));
                }
                (_, "%prec" | "%dprec" | "%expect" | "%expect-rr") => {
                    self.take();
                    if token.text == "%prec" && !self.peek().is_symbol() {
                        return fail(token.line, "`%prec` needs a token after it");
                    } else if token.text == "%prec" {
                        rule.precedence_of = Some(self.peek().name());
                    }
                }
                // Old yacc writes `= { action }`.
                (_, "%empty" | "%merge" | "%?" | "=") => {}
                (Kind::Directive | Kind::SectionEnd, _) | (_, "|" | ";") => break,
                _ => return fail(token.line, format!("`{}` cannot stand in a rule", brief(token))),
            }
            self.take();
        }
        self.named.rules.push(rule);
        Ok(())
    }

    fn mid_rule_action(&mut self, line: usize) -> String {
        self.mid_rule_actions += 1;
        let lhs = format!("$@{}", self.mid_rule_actions);
        let rule = NamedRule { line, lhs: lhs.clone(), rhs: Vec::new(), precedence_of: None };
        self.named.rules.push(rule);
        lhs
    }

    /// bison refuses these; a sketch of a grammar often has them.
    fn note_undeclared(&mut self) {
        let Named { rules, terminals, notes, .. } = &mut self.named;
        let declared = terminals.iter().map(|(name, _)| name.as_str());
        let mut known: BTreeSet<&str> = rules.iter().map(|rule| rule.lhs.as_str()).collect();
        known.extend(declared.chain(["error", "#"]));
        for rule in rules.iter() {
            for name in rule.rhs.iter().filter(|n| !n.starts_with(['\'', '"']) && known.insert(n)) {
                let message =
                    format!("`{name}` has no rule and no `%token`: it is read as a token");
                notes.push(ReadError { line: rule.line, message });
            }
        }
    }

    fn at_rule(&self) -> bool {
        matches!(self.tokens, [Token { kind: Kind::Name, .. }, Token { text: ":", .. }, ..])
    }

    fn peek(&self) -> Token<'a> {
        self.tokens[0]
    }

    fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        self.tokens = &self.tokens[usize::from(self.tokens.len() > 1)..];
        token
    }
}

impl Token<'_> {
    fn is_symbol(&self) -> bool {
        matches!(self.kind, Kind::Name | Kind::Character | Kind::String)
    }

    /// One spelling for each symbol: `'\101'` is `'A'`.
    fn name(&self) -> String {
        let code = self.text.strip_prefix("'\\").and_then(|rest| rest.strip_suffix('\''));
        let byte = code.and_then(|code| match code.strip_prefix('x') {
            Some(hex) => u8::from_str_radix(hex, 16).ok(),
            None => u8::from_str_radix(code, 8).ok(),
        });
        match (byte, self.text) {
            (Some(byte), _) => format!("'{}'", byte.escape_ascii()),
            (_, "YYEOF") => "#".into(),
            (_, "YYerror") => "error".into(),
            (_, text) => text.into(),
        }
    }
}

fn brief(token: Token<'_>) -> &str {
    if token.kind == Kind::Code { "{" } else { token.text }
}

/// The tokens up to the second `%%`, without comments, `%{ %}`, `<types>` and `[references]`.
fn tokens(text: &str) -> Result<Vec<Token<'_>>, ReadError> {
    let (mut tokens, mut rest, mut line, mut sections) = (Vec::new(), text, 1, 0);
    while !rest.is_empty() && sections < 2 {
        let Some((kind, length)) = next_token(rest) else {
            let opening = if rest.starts_with(['/', '%']) { &rest[..2] } else { &rest[..1] };
            return fail(line, format!("this `{opening}` is never closed"));
        };
        let (text, after) = rest.split_at(length);
        tokens.extend(kind.map(|kind| Token { kind, text, line }));
        sections += usize::from(kind == Some(Kind::SectionEnd));
        line += text.bytes().filter(|&byte| byte == b'\n').count();
        rest = after;
    }
    tokens.push(Token { kind: Kind::SectionEnd, text: "", line });
    Ok(tokens)
}

/// The kind of what `text` begins with, unless it is skipped, and its length.
fn next_token(text: &str) -> Option<(Option<Kind>, usize)> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
    let name = || text[1..].find(|c| !is_in_name(c)).map_or(text.len(), |at| at + 1);
    Some(match text.as_bytes() {
        [b'/', b'*' | b'/', ..] => (None, c_atom(text.as_bytes())?),
        [b'%', b'%', ..] => (Some(Kind::SectionEnd), 2),
        [b'%', b'{', ..] => (None, c_until(text, |rest| rest.starts_with(b"%}"))? + 2),
        [b'%', b'?', ..] => (Some(Kind::Directive), 2),
        [b'%', ..] => (Some(Kind::Directive), name()),
        [b'{', ..] => (Some(Kind::Code), balanced(text, b'{', b'}')?),
        [b'<', ..] => (None, balanced(text, b'<', b'>')?),
        [b'[', ..] => (None, text.find(']')? + 1),
        [quote @ (b'\'' | b'"'), ..] => {
            let kind = if *quote == b'"' { Kind::String } else { Kind::Character };
            (Some(kind), c_atom(text.as_bytes()).filter(|&length| length > 1)?)
        }
        [b'0'..=b'9', ..] => (Some(Kind::Number), name()),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'.', ..] => (Some(Kind::Name), name()),
        _ => match text.len() - text.trim_start().len() {
            0 => (Some(Kind::Mark), text.ceil_char_boundary(1)),
            blanks => (None, blanks),
        },
    })
}

/// The length of the bracketed C that `text` begins with.
fn balanced(text: &str, open: u8, close: u8) -> Option<usize> {
    let mut depth = 0;
    let last = c_until(text, |rest| {
        depth += i32::from(rest[0] == open) - i32::from(rest[0] == close);
        depth == 0
    });
    Some(last? + 1)
}

/// The first place outside C's comments and quotations at which `stops` holds.
fn c_until(text: &str, mut stops: impl FnMut(&[u8]) -> bool) -> Option<usize> {
    let mut at = 0;
    while !stops(text.as_bytes().get(at..).filter(|rest| !rest.is_empty())?) {
        at += c_atom(&text.as_bytes()[at..])?;
    }
    Some(at)
}

/// The length of a comment or quotation, or else 1. A quote that its line does not close is alone.
fn c_atom(text: &[u8]) -> Option<usize> {
    match text {
        [b'/', b'*', rest @ ..] => Some(rest.windows(2).position(|pair| pair == b"*/")? + 4),
        [b'/', b'/', ..] => Some(text.iter().position(|&byte| byte == b'\n').unwrap_or(text.len())),
        [quote @ (b'\'' | b'"'), ..] => {
            let mut at = 1;
            loop {
                match text.get(at) {
                    Some(byte) if byte == quote => return Some(at + 1),
                    None | Some(b'\n') => return Some(1),
                    Some(byte) => at += if *byte == b'\\' { 2 } else { 1 },
                }
            }
        }
        _ => Some(1),
    }
}
