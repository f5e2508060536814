//! A hand-written lexer: the first byte of a token chooses how the rest is read.
//!
//! It takes time linear in the text, and looks at most two bytes past a token's end. Each name is
//! hashed once here, so that later phases compare integers.

use phasebook_core::front::{
    Checked, Diagnostic, ErrorKind, Keyword, Lex, Names, Span, Token, TokenKind, Tokens,
};
use phasebook_core::support::FxHashMap;

pub struct Lexer;

impl Lex for Lexer {
    fn lex(&self, source: &str) -> Checked<Tokens> {
        let mut cursor = Cursor::new(source);
        let mut tokens = vec![cursor.token];
        while cursor.token.kind != TokenKind::End {
            cursor.advance();
            tokens.push(cursor.token);
        }
        Ok(Tokens { tokens, names: cursor.finish()? })
    }
}

/// Stands on one token at a time.
pub struct Cursor<'a> {
    pub token: Token,
    pub names: Names,
    source: &'a str,
    /// The token being read is `source[start..offset]`.
    start: usize,
    offset: usize,
    /// The keywords and every name so far, so that one look-up classifies a word.
    words: FxHashMap<&'a str, TokenKind>,
    errors: Vec<Diagnostic>,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a str) -> Self {
        let mut cursor = Cursor {
            token: end_of(source),
            names: Names::new(),
            source,
            start: 0,
            offset: 0,
            words: Keyword::ALL.iter().map(|&keyword| (keyword.word(), keyword.into())).collect(),
            errors: Vec::new(),
        };
        cursor.advance();
        cursor
    }

    /// Moves to the next token. Text that is none is skipped, and `finish` reports it.
    pub fn advance(&mut self) {
        while self.skip_blanks_and_comments() {
            match self.read_token() {
                Ok(kind) => {
                    self.token = Token { kind, span: self.span() };
                    return;
                }
                Err(error) => self.errors.push(error),
            }
        }
        self.token = end_of(self.source);
    }

    pub fn finish(self) -> Checked<Names> {
        if self.errors.is_empty() { Ok(self.names) } else { Err(self.errors) }
    }

    /// Returns whether a token follows.
    fn skip_blanks_and_comments(&mut self) -> bool {
        loop {
            self.eat_while(|byte| matches!(byte, b' ' | b'\t'..=b'\r'));
            if self.peek(0) != b'#' {
                return self.offset < self.source.len();
            }
            self.eat_while(|byte| byte != b'\n' && byte != b'\r');
        }
    }

    fn read_token(&mut self) -> Result<TokenKind, Diagnostic> {
        self.start = self.offset;
        match self.peek(0) {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => Ok(self.word()),
            b'0'..=b'9' => self.number(),
            b'.' if self.peek(1).is_ascii_digit() => self.number(),
            byte if byte.is_ascii_punctuation() => Ok(self.punctuation()),
            _ => Err(self.bad_character()),
        }
    }

    // word := [A-Za-z_] [A-Za-z0-9_]*
    fn word(&mut self) -> TokenKind {
        self.eat_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let word = self.text();
        self.words.get(word).copied().unwrap_or_else(|| self.new_name(word))
    }

    #[cold]
    fn new_name(&mut self, word: &'a str) -> TokenKind {
        let name = TokenKind::Name(self.names.push(word.to_owned()));
        self.words.insert(word, name);
        name
    }

    // number := [0-9.]+ ([eE] [+-]? [0-9]+)?
    fn number(&mut self) -> Result<TokenKind, Diagnostic> {
        self.eat_while(|byte| byte.is_ascii_digit() || byte == b'.');
        // Without digits there is no exponent: the `e` of `1else` starts a keyword.
        let first_digit = if matches!(self.peek(1), b'+' | b'-') { 2 } else { 1 };
        if matches!(self.peek(0), b'e' | b'E') && self.peek(first_digit).is_ascii_digit() {
            self.offset += first_digit;
            self.eat_while(|byte| byte.is_ascii_digit());
        }
        self.text().parse().map(TokenKind::Number).map_err(|_| {
            Diagnostic::new(ErrorKind::BadNumber, self.span(), "a number has at most one `.`")
        })
    }

    fn punctuation(&mut self) -> TokenKind {
        let pair = self.source.get(self.start..self.start + 2);
        let (kind, length) = match pair.and_then(|pair| pair.parse().ok()) {
            Some(digraph) => (TokenKind::Digraph(digraph), 2),
            None => (TokenKind::Punct(self.peek(0).into()), 1),
        };
        self.offset += length;
        kind
    }

    #[cold]
    fn bad_character(&mut self) -> Diagnostic {
        self.offset = self.source.ceil_char_boundary(self.start + 1);
        let message = format!("unexpected character `{}`", self.text().escape_debug());
        Diagnostic::new(ErrorKind::BadCharacter, self.span(), message)
            .help("outside comments, a program is printable ASCII")
    }

    /// The byte so far ahead, or 0 past the end.
    fn peek(&self, ahead: usize) -> u8 {
        self.source.as_bytes().get(self.offset + ahead).copied().unwrap_or(0)
    }

    fn eat_while(&mut self, wanted: impl Fn(u8) -> bool) {
        let rest = &self.source.as_bytes()[self.offset..];
        self.offset += rest.iter().take_while(|&&byte| wanted(byte)).count();
    }

    fn text(&self) -> &'a str {
        &self.source[self.start..self.offset]
    }

    fn span(&self) -> Span {
        Span::new(self.start, self.offset)
    }
}

fn end_of(source: &str) -> Token {
    Token { kind: TokenKind::End, span: Span::new(source.len(), source.len()) }
}
