//! Colours for listings: comments, strings, numbers and keywords, found when the book is built.

use phasebook_core::front::Keyword;
use phasebook_draw::escape;

const RUST_KEYWORDS: &str = "as break const continue dyn else enum false fn for if impl in let loop \
    match move mut pub ref return self struct trait true type use while";

/// `text` as a block of code. Only `rust`, `pest`, `ks` and `console` have colours.
pub fn block(language: &str, text: &str) -> String {
    let (mut html, mut rest) = (String::new(), text.trim_end());
    while !rest.is_empty() {
        let (class, length) = next_piece(language, rest);
        let piece = escape::html(&rest[..length]);
        html += &match class {
            Some(class) => format!(r#"<span class="{class}">{piece}</span>"#),
            None => piece,
        };
        rest = &rest[length..];
    }
    format!(r#"<pre tabindex="0"><code>{html}</code></pre>"#)
}

/// The class and the length of the piece that `text` begins with.
fn next_piece(language: &str, text: &str) -> (Option<&'static str>, usize) {
    let comment = match language {
        "rust" | "pest" => "//",
        "ks" | "console" => "# ",
        _ => return (None, text.len()),
    };
    let word = text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
    let is_keyword = match language {
        "rust" => RUST_KEYWORDS.split(' ').any(|keyword| keyword == word),
        "ks" => word.parse::<Keyword>().is_ok(),
        _ => false,
    };
    if text.starts_with(comment) {
        (Some("comment"), text.find('\n').unwrap_or(text.len()))
    } else if let Some(length) = quoted_length(text) {
        (Some("string"), length)
    } else if is_keyword {
        (Some("keyword"), word.len())
    } else if language != "console" && word.starts_with(|c: char| c.is_ascii_digit()) {
        (Some("number"), word.len())
    } else {
        (None, word.len().max(text.ceil_char_boundary(1)))
    }
}

/// The length of a string or a character literal. A lifetime is neither.
fn quoted_length(text: &str) -> Option<usize> {
    let mut characters = text.char_indices();
    let (_, quote) = characters.next().filter(|(_, c)| matches!(c, '"' | '\''))?;
    let mut inside = 0;
    while let Some((at, character)) = characters.next() {
        match character {
            _ if character == quote => return Some(at + 1),
            _ if quote == '\'' && inside == 1 => break,
            '\\' => drop(characters.next()),
            _ => {}
        }
        inside += 1;
    }
    None
}
