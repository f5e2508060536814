//! A lexer in two passes, with its string table in alphabetical order.
//!
//! The first pass only cuts the text into pieces, by matching slice patterns against what is left.
//! The names among them are sorted to make the string table. The second pass gives each piece its
//! value, and finds a name's symbol by binary search.

use std::collections::BTreeSet;

use phasebook_core::front::*;

pub struct Lexer;

/// What the first pass knows about a piece of the text.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Blank,
    Name,
    Number,
    Finished(TokenKind),
    Bad,
}

impl Lex for Lexer {
    fn lex(&self, source: &str) -> Checked<Tokens> {
        let pieces = cut(source);
        let names = pieces.iter().filter(|(shape, _)| *shape == Shape::Name);
        let names: BTreeSet<&str> = names.map(|(_, span)| &source[span.range()]).collect();
        let names = Vec::from_iter(names);

        let (mut tokens, mut errors) = (Vec::new(), Vec::new());
        for (shape, span) in pieces {
            let text = &source[span.range()];
            let kind = match shape {
                Shape::Blank => continue,
                Shape::Name => {
                    let place = names.partition_point(|&name| name < text);
                    Ok(TokenKind::Name(Symbol(place as u32)))
                }
                Shape::Number => text.parse().map(TokenKind::Number).or(Err(ErrorKind::BadNumber)),
                Shape::Finished(kind) => Ok(kind),
                Shape::Bad => Err(ErrorKind::BadCharacter),
            };
            match kind {
                Ok(kind) => tokens.push(Token { kind, span }),
                Err(kind) => {
                    errors.push(Diagnostic::new(kind, span, format!("bad token {text:?}")))
                }
            }
        }
        let names = names.into_iter().map(String::from).collect();
        if errors.is_empty() { Ok(Tokens { tokens, names }) } else { Err(errors) }
    }
}

/// Every piece of the text, and then the end.
fn cut(source: &str) -> Vec<(Shape, Span)> {
    let mut pieces = Vec::new();
    let mut start = 0;
    while start < source.len() {
        let (shape, length) = first_piece(&source[start..]);
        pieces.push((shape, Span::new(start, start + length)));
        start += length;
    }
    pieces.push((Shape::Finished(TokenKind::End), Span::new(start, start)));
    pieces
}

/// The shape of the piece that `text` begins with, and its length in bytes.
fn first_piece(text: &str) -> (Shape, usize) {
    let bytes = text.as_bytes();
    match bytes {
        [b'#', ..] => (Shape::Blank, run(bytes, |byte| !matches!(byte, b'\n' | b'\r'))),
        // Unlike `is_ascii_whitespace`, this takes in the vertical tab.
        [b' ' | b'\t'..=b'\r', ..] => (Shape::Blank, 1),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Shape::Number, number_length(bytes)),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            let length = run(bytes, |byte| byte.is_ascii_alphanumeric() || *byte == b'_');
            match text[..length].parse::<Keyword>() {
                Ok(keyword) => (Shape::Finished(keyword.into()), length),
                Err(_) => (Shape::Name, length),
            }
        }
        [byte, ..] if byte.is_ascii_punctuation() => {
            match text.get(..2).and_then(|pair| pair.parse::<Digraph>().ok()) {
                Some(digraph) => (Shape::Finished(digraph.into()), 2),
                None => (Shape::Finished(char::from(*byte).into()), 1),
            }
        }
        _ => (Shape::Bad, text.chars().next().map_or(0, char::len_utf8)),
    }
}

fn number_length(bytes: &[u8]) -> usize {
    let mantissa = run(bytes, |byte| byte.is_ascii_digit() || *byte == b'.');
    let exponent = match bytes[mantissa..] {
        [b'e' | b'E', b'0'..=b'9', ..] => mantissa + 1,
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => mantissa + 2,
        _ => return mantissa,
    };
    exponent + run(&bytes[exponent..], u8::is_ascii_digit)
}

/// How many bytes at the front pass the test.
fn run(bytes: &[u8], test: impl Fn(&u8) -> bool) -> usize {
    bytes.iter().take_while(|byte| test(byte)).count()
}
