//! Patterns in flex's syntax, by recursive descent: one function for each level of precedence.
//!
//! What comes next settles each choice, so the time is linear. Beyond the exercise, it reads the
//! rest of flex's syntax (POSIX classes, `{-}` and `{+}`, octal escapes, `(?isx:…)`) and the
//! textbook's `ε`, `∅`, `∪` and `·`. The functions for those come last, and can be skipped.

use phasebook_core::theory::RegexErrorKind::{self, *};
use phasebook_core::theory::{ByteSet, MAX_REGEX_DEPTH, ParseRegex, Regex, RegexError};

pub struct RegexParse;

type Parsed<T> = Result<T, RegexError>;

/// Textbooks put blanks around these, so a pattern that has one ignores blanks.
const TEXTBOOK_SIGNS: [char; 7] = ['ε', 'ϵ', 'λ', '∅', '∪', '·', '⋅'];
/// Any number with so many digits fits in a `u32`.
const MAX_COUNT_DIGITS: usize = 9;

impl ParseRegex for RegexParse {
    fn parse(&self, pattern: &str) -> Parsed<Regex> {
        let flags = Flags { skip_blanks: pattern.contains(TEXTBOOK_SIGNS), ..Flags::default() };
        let mut parser = Parser { pattern, at: 0, depth: 0, flags };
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
    /// The number of groups that are open.
    depth: usize,
    flags: Flags,
}

/// What `(?isx:…)` sets.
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
        while self.eat_any(&["|", "∪"]) {
            parts.push(self.sequence()?);
        }
        Ok(join(parts, Regex::Alt))
    }

    /// sequence -> repetition+
    fn sequence(&mut self) -> Parsed<Regex> {
        let mut parts = vec![self.repetition()?];
        while !self.at_end_of_sequence() {
            self.eat_any(&["·", "⋅"]);
            parts.push(self.repetition()?);
        }
        Ok(join(parts, Regex::Concat))
    }

    /// repetition -> atom ('*' | '+' | '?' | count)*
    fn repetition(&mut self) -> Parsed<Regex> {
        let mut regex = self.atom()?;
        // Each operator makes the tree one level deeper.
        for _ in self.depth..MAX_REGEX_DEPTH {
            self.skip_ignored();
            regex = if self.eat_any(&["*", "∗"]) {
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
        let min = self.digits(10, MAX_COUNT_DIGITS);
        let max = if self.eat(",") { self.digits(10, MAX_COUNT_DIGITS) } else { min };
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
            _ if self.eat_any(&["ε", "ϵ", "λ"]) => Ok(Regex::Epsilon),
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

    /// member -> named_class | byte | byte '-' byte
    fn member(&mut self) -> Parsed<ByteSet> {
        if let Some(set) = self.named_class()? {
            return Ok(set);
        }
        let start = self.at;
        let first = self.class_byte()?;
        let is_last_dash = matches!(self.rest().as_bytes(), [b'-'] | [b'-', b']', ..]);
        let is_range = !is_last_dash && self.eat("-");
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
        let Some(next) = self.peek() else {
            return error(BadEscape, start, "nothing follows this `\\`");
        };
        let code = match next {
            'x' if is_escape => {
                self.at += 1;
                self.digits(16, 2)
            }
            '0'..='7' if is_escape => self.digits(8, 3),
            _ => {
                self.at += next.len_utf8();
                return Ok(if is_escape { unescape(next) } else { next }.to_string().into_bytes());
            }
        };
        match code.map(u8::try_from) {
            Some(Ok(byte)) => Ok(vec![byte]),
            _ => error(BadEscape, start, "expected a byte's code, like `\\x41` or `\\101`"),
        }
    }

    /// A number of up to `most` digits, if there is one.
    fn digits(&mut self, radix: u32, most: usize) -> Option<u32> {
        let length = self.rest().chars().take(most).take_while(|c| c.is_digit(radix)).count();
        self.at += length;
        u32::from_str_radix(&self.pattern[self.at - length..self.at], radix).ok()
    }

    /// A `$` that ends the pattern is an anchor.
    fn at_end_of_sequence(&self) -> bool {
        matches!(self.peek(), None | Some('|' | '∪' | ')')) || self.rest() == "$"
    }

    fn rest(&self) -> &'a str {
        &self.pattern[self.at..]
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    fn eat(&mut self, mark: &str) -> bool {
        let found = self.rest().starts_with(mark);
        if found {
            self.at += mark.len();
        }
        found
    }

    fn eat_any(&mut self, spellings: &[&str]) -> bool {
        spellings.iter().any(|mark| self.eat(mark))
    }
}

/// What a `\` makes of the character after it.
fn unescape(character: char) -> char {
    match character {
        'n' => '\n',
        't' => '\t',
        'r' => '\r',
        'a' => '\x07',
        'b' => '\x08',
        'v' => '\x0b',
        'f' => '\x0c',
        _ => character,
    }
}

/// One part needs no node above it.
fn join(mut parts: Vec<Regex>, node: fn(Vec<Regex>) -> Regex) -> Regex {
    match parts.len() {
        0 => Regex::Epsilon,
        1 => parts.remove(0),
        _ => node(parts),
    }
}

fn too_deep<T>(at: usize) -> Parsed<T> {
    error(Unsupported, at, &format!("the pattern nests more than {MAX_REGEX_DEPTH} deep"))
}

fn error<T>(kind: RegexErrorKind, at: usize, message: &str) -> Parsed<T> {
    Err(RegexError { kind, at, message: message.to_owned() })
}

/// The syntax beyond the exercise.
impl Parser<'_> {
    /// class_expression -> class (('{-}' | '{+}') class)*
    fn class_expression(&mut self) -> Parsed<ByteSet> {
        let mut set = self.class()?;
        while self.rest().starts_with("{-}[") || self.rest().starts_with("{+}[") {
            if self.eat("{-}") {
                set = set & !self.class()?;
            } else if self.eat("{+}") {
                set = set | self.class()?;
            }
        }
        Ok(set)
    }

    /// named_class -> '[:' '^'? letter+ ':]'. If none is next, the `[` is a plain member.
    fn named_class(&mut self) -> Parsed<Option<ByteSet>> {
        let start = self.at;
        if self.eat("[:") {
            let is_negated = self.eat("^");
            let name = self.rest().split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or("");
            if !name.is_empty() && self.eat(&format!("{name}:]")) {
                let Some(set) = posix_class(name) else {
                    return error(Unsupported, start, &format!("there is no class `[:{name}:]`"));
                };
                return Ok(Some(if is_negated { !self.with_both_cases(set) } else { set }));
            }
        }
        self.at = start;
        Ok(None)
    }

    /// flags -> ('i' | 's' | 'x' | '-')* ':'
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
            let is_c = self.flags.skip_blanks && rest.starts_with("/*");
            let (open, close) = if is_c { ("/*", "*/") } else { ("(?#", ")") };
            let comment = rest.strip_prefix(open).and_then(|inside| inside.split_once(close));
            let Some((_, after)) = comment else { return };
            self.at = self.pattern.len() - after.len();
        }
    }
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
