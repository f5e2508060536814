//! Patterns in flex's syntax, by recursive descent: one function for each level of precedence.
//!
//! Beyond the exercise, it reads the rest of flex's syntax (POSIX classes, `{-}` and `{+}`, octal
//! escapes, `(?isx:…)`) and the textbook's `ε`, `∅`, `∪` and `·`.

use phasebook_core::theory::RegexErrorKind::{self, *};
use phasebook_core::theory::{ByteSet, MAX_REGEX_DEPTH, ParseRegex, Regex, RegexError};

pub struct RegexParse;

type Parsed<T> = Result<T, RegexError>;

impl ParseRegex for RegexParse {
    fn parse(&self, pattern: &str) -> Parsed<Regex> {
        let mut parser = Parser { pattern, at: 0, depth: 0, flags: Flags::default() };
        parser.flags.skip_blanks = pattern.contains(['ε', 'ϵ', 'λ', '∅', '∪', '·', '⋅']);
        // A whole word is matched, so anchors at the two ends change nothing.
        parser.eat("^");
        let regex = parser.alternation()?;
        if parser.rest().starts_with(')') {
            return error(Unopened, parser.at, "this `)` closes nothing");
        }
        regex.verify().or_else(|_| too_deep(0))?;
        Ok(regex)
    }
}

struct Parser<'a> {
    pattern: &'a str,
    at: usize,
    depth: usize,
    flags: Flags,
}

#[derive(Clone, Copy, Default)]
struct Flags {
    ignore_case: bool,
    dot_takes_newline: bool,
    skip_blanks: bool,
}

impl<'a> Parser<'a> {
    /// alternation -> sequence ('|' sequence)*
    fn alternation(&mut self) -> Parsed<Regex> {
        let mut parts = vec![self.sequence()?];
        while self.eat("|") || self.eat("∪") {
            parts.push(self.sequence()?);
        }
        Ok(join(parts, Regex::Alt))
    }

    /// sequence -> repetition+
    fn sequence(&mut self) -> Parsed<Regex> {
        let mut parts = vec![self.repetition()?];
        while !matches!(self.peek(), None | Some('|' | '∪' | ')')) && self.rest() != "$" {
            let _ = self.eat("·") || self.eat("⋅");
            parts.push(self.repetition()?);
        }
        Ok(join(parts, Regex::Concat))
    }

    /// repetition -> atom ('*' | '+' | '?' | count)*
    fn repetition(&mut self) -> Parsed<Regex> {
        let mut regex = self.atom()?;
        for _ in self.depth..MAX_REGEX_DEPTH {
            self.skip_ignored();
            regex = if self.eat("*") || self.eat("∗") {
                Regex::Star(Box::new(regex))
            } else if self.eat("+") {
                Regex::Plus(Box::new(regex))
            } else if self.eat("?") {
                Regex::Optional(Box::new(regex))
            } else if self.peek() == Some('{') {
                self.count(regex)?
            } else {
                return Ok(regex);
            };
        }
        too_deep(self.at)
    }

    /// count -> '{' n '}' | '{' n ',' '}' | '{' n ',' m '}'
    fn count(&mut self, inner: Regex) -> Parsed<Regex> {
        let open = self.at;
        self.at += 1;
        let min = self.digits(10, 9);
        let max = if self.eat(",") { self.digits(10, 9) } else { min };
        match min {
            Some(min) if self.eat("}") && max.is_none_or(|max| min <= max) => {
                Ok(Regex::Repeat { inner: Box::new(inner), min, max })
            }
            _ => error(BadCount, open, "expected `{n}`, `{n,}` or `{n,m}` with n ≤ m"),
        }
    }

    /// atom -> group | class | string | '.' | character
    fn atom(&mut self) -> Parsed<Regex> {
        self.skip_ignored();
        match self.peek() {
            Some('(') => self.group(),
            Some('[') => self.class_expression().map(Regex::Class),
            Some('"') => self.string(),
            Some('.') => {
                self.at += 1;
                let takes_all = self.flags.dot_takes_newline;
                Ok(Regex::Class(if takes_all { ByteSet::ALL } else { !ByteSet::single(b'\n') }))
            }
            None | Some('|' | ')' | '*' | '+' | '?' | '{' | '∪' | '·' | '⋅' | '∗') => {
                error(MissingOperand, self.at, "expected something to match; the empty word is `ε`")
            }
            Some(' ' | '\t' | '\n') => {
                error(Unsupported, self.at, "a blank ends a pattern: remove it, or write `\\ `")
            }
            Some('/') => error(Unsupported, self.at, "`/` starts trailing context: write `\\/`"),
            _ if self.eat("ε") || self.eat("ϵ") || self.eat("λ") => Ok(Regex::Epsilon),
            _ if self.eat("∅") => Ok(Regex::Class(ByteSet::EMPTY)),
            _ => self.literal(),
        }
    }

    /// group -> '(' ('?' flags ':')? alternation ')'
    fn group(&mut self) -> Parsed<Regex> {
        let (open, outer_flags) = (self.at, self.flags);
        self.at += 1;
        self.depth += 1;
        if self.depth >= MAX_REGEX_DEPTH {
            return too_deep(open);
        }
        if self.eat("?") {
            self.read_flags()?;
        }
        let inner = self.alternation()?;
        if !self.eat(")") {
            return error(Unclosed, open, "this `(` is never closed");
        }
        self.flags = outer_flags;
        self.depth -= 1;
        Ok(inner)
    }

    fn read_flags(&mut self) -> Parsed<()> {
        let mut is_on = true;
        while !self.eat(":") {
            match self.peek() {
                Some('-') => is_on = false,
                Some('i') => self.flags.ignore_case = is_on,
                Some('s') => self.flags.dot_takes_newline = is_on,
                Some('x') => self.flags.skip_blanks = is_on,
                _ => return error(Unsupported, self.at, "expected `i`, `s`, `x`, `-` or `:`"),
            }
            self.at += 1;
        }
        Ok(())
    }

    /// string -> '"' character* '"'
    fn string(&mut self) -> Parsed<Regex> {
        let open = self.at;
        self.at += 1;
        let mut parts = Vec::new();
        while !self.eat("\"") {
            if self.rest().is_empty() {
                return error(Unclosed, open, "this `\"` is never closed");
            }
            parts.push(self.literal()?);
        }
        Ok(join(parts, Regex::Concat))
    }

    /// class_expression -> class (('{-}' | '{+}') class)*
    fn class_expression(&mut self) -> Parsed<ByteSet> {
        let mut set = self.class()?;
        loop {
            let Some(operator @ ("{-}[" | "{+}[")) = self.rest().get(..4) else { return Ok(set) };
            self.at += 3;
            set = if operator == "{-}[" { set & !self.class()? } else { set | self.class()? };
        }
    }

    /// class -> '[' '^'? member+ ']'
    fn class(&mut self) -> Parsed<ByteSet> {
        let open = self.at;
        self.at += 1;
        let is_negated = self.eat("^");
        let (first_member, mut set) = (self.at, ByteSet::EMPTY);
        while self.at == first_member || !self.eat("]") {
            if self.rest().is_empty() {
                return error(Unclosed, open, "this `[` is never closed");
            }
            set = set | self.member()?;
        }
        let set = self.with_both_cases(set);
        Ok(if is_negated { !set } else { set })
    }

    /// member -> '[:' '^'? name ':]' | byte | byte '-' byte
    fn member(&mut self) -> Parsed<ByteSet> {
        let start = self.at;
        let named = self.rest().strip_prefix("[:").and_then(|rest| rest.split_once(":]"));
        if let Some((name, _)) = named.filter(|(name, _)| is_class_name(name)) {
            self.at += name.len() + 4;
            let Some(set) = posix_class(name.trim_start_matches('^')) else {
                return error(Unsupported, start, &format!("there is no class `[:{name}:]`"));
            };
            return Ok(if name.starts_with('^') { !self.with_both_cases(set) } else { set });
        }
        let first = self.class_byte()?;
        let is_range =
            !matches!(self.rest().as_bytes(), [b'-'] | [b'-', b']', ..]) && self.eat("-");
        let last = if is_range { self.class_byte()? } else { first };
        if last < first {
            return error(BadRange, start, "this range runs backwards");
        }
        Ok(ByteSet::range(first, last))
    }

    fn class_byte(&mut self) -> Parsed<u8> {
        let start = self.at;
        match self.character()?[..] {
            [byte] => Ok(byte),
            _ => error(Unsupported, start, "a class holds single bytes: write `(a|é)` for `[aé]`"),
        }
    }

    fn literal(&mut self) -> Parsed<Regex> {
        let bytes = self.character()?.into_iter().map(ByteSet::single);
        Ok(join(bytes.map(|set| Regex::Class(self.with_both_cases(set))).collect(), Regex::Concat))
    }

    /// The bytes of one character or escape.
    fn character(&mut self) -> Parsed<Vec<u8>> {
        let start = self.at;
        let is_escape = self.eat("\\");
        if is_escape && (self.eat("x") || self.peek().is_some_and(|c| c.is_digit(8))) {
            let is_hex = self.at == start + 2;
            let code = if is_hex { self.digits(16, 2) } else { self.digits(8, 3) };
            return match code.map(u8::try_from) {
                Some(Ok(byte)) => Ok(vec![byte]),
                _ => error(BadEscape, start, "expected a byte's code, like `\\x41` or `\\101`"),
            };
        }
        let Some(next) = self.peek() else {
            return error(BadEscape, start, "nothing follows this `\\`");
        };
        self.at += next.len_utf8();
        Ok(match "abtnvfr".find(next) {
            // These seven have the codes from 7 to 13.
            Some(index) if is_escape => vec![7 + index as u8],
            _ => next.to_string().into_bytes(),
        })
    }

    fn with_both_cases(&self, set: ByteSet) -> ByteSet {
        if !self.flags.ignore_case {
            return set;
        }
        set.iter().flat_map(|byte| [byte.to_ascii_lowercase(), byte.to_ascii_uppercase()]).collect()
    }

    /// Skips `(?#comments)`, and where blanks mean nothing, those and C's comments.
    fn skip_ignored(&mut self) {
        loop {
            let rest = if self.flags.skip_blanks { self.rest().trim_start() } else { self.rest() };
            self.at = self.pattern.len() - rest.len();
            let skip = |open, close| Some(rest.strip_prefix(open)?.split_once(close)?.1);
            let comment = skip("(?#", ")").or(skip("/*", "*/").filter(|_| self.flags.skip_blanks));
            let Some(after) = comment else { return };
            self.at = self.pattern.len() - after.len();
        }
    }

    fn digits(&mut self, radix: u32, most: usize) -> Option<u32> {
        let length = self.rest().chars().take(most).take_while(|c| c.is_digit(radix)).count();
        self.at += length;
        u32::from_str_radix(&self.pattern[self.at - length..self.at], radix).ok()
    }

    fn rest(&self) -> &'a str {
        &self.pattern[self.at..]
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    fn eat(&mut self, mark: &str) -> bool {
        let found = self.rest().starts_with(mark);
        self.at += if found { mark.len() } else { 0 };
        found
    }
}

fn is_class_name(name: &str) -> bool {
    name.len() > 1 && name.chars().all(|c| c.is_ascii_alphabetic() || c == '^')
}

fn posix_class(name: &str) -> Option<ByteSet> {
    let has: fn(&u8) -> bool = match name.to_ascii_lowercase().as_str() {
        "alnum" => u8::is_ascii_alphanumeric,
        "alpha" => u8::is_ascii_alphabetic,
        "blank" => |byte| matches!(byte, b' ' | b'\t'),
        "cntrl" => u8::is_ascii_control,
        "digit" => u8::is_ascii_digit,
        "graph" => u8::is_ascii_graphic,
        "lower" => u8::is_ascii_lowercase,
        "print" => |byte| matches!(byte, b' '..=b'~'),
        "punct" => u8::is_ascii_punctuation,
        "space" => |byte| matches!(byte, b' ' | b'\t'..=b'\r'),
        "upper" => u8::is_ascii_uppercase,
        "xdigit" => u8::is_ascii_hexdigit,
        _ => return None,
    };
    Some((0..=u8::MAX).filter(has).collect())
}

fn join(mut parts: Vec<Regex>, node: fn(Vec<Regex>) -> Regex) -> Regex {
    if parts.len() > 1 { node(parts) } else { parts.pop().unwrap_or(Regex::Epsilon) }
}

fn too_deep<T>(at: usize) -> Parsed<T> {
    error(Unsupported, at, &format!("the pattern nests more than {MAX_REGEX_DEPTH} deep"))
}

fn error<T>(kind: RegexErrorKind, at: usize, message: &str) -> Parsed<T> {
    Err(RegexError { kind, at, message: message.to_owned() })
}
