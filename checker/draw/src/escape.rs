//! Making users' text stay text in each kind of page.

/// For HTML and SVG, in elements and in attributes.
pub fn html(text: &str) -> String {
    replace(text, |c| match c {
        '&' => Some("&amp;"),
        '<' => Some("&lt;"),
        '>' => Some("&gt;"),
        '"' => Some("&quot;"),
        '\'' => Some("&#39;"),
        _ => None,
    })
}

/// For a paragraph or a table's cell. A line break becomes `<br>`.
pub fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for (index, c) in one_cell_each(text).enumerate() {
        match c {
            '\n' => escaped += "<br>",
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '|' | '&' | '~' | '$' => {
                escaped.extend(['\\', c])
            }
            '#' | '>' | '-' | '+' if index == 0 => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// For text mode, with no package loaded.
pub fn latex(text: &str) -> String {
    let escaped = replace(text, |c| {
        Some(match c {
            '\\' => r"\textbackslash{}",
            '{' => r"\{",
            '}' => r"\}",
            '#' => r"\#",
            '$' => r"\$",
            '%' => r"\%",
            '&' => r"\&",
            '_' => r"\_",
            '^' => r"\^{}",
            '~' => r"\~{}",
            '"' => r#"\texttt{"}"#,
            // After `\\`, a bare `[` or `*` would be read as part of the line break.
            '[' => "{[}",
            '*' => "{*}",
            '-' => "-{}",
            '|' => "$|$",
            '<' => "$<$",
            '>' => "$>$",
            'ε' => r"$\varepsilon$",
            '•' => r"$\bullet$",
            '·' => r"$\cdot$",
            '∪' => r"$\cup$",
            '∅' => r"$\emptyset$",
            '→' => r"$\to$",
            '⇒' => r"$\Rightarrow$",
            '…' => r"\ldots{}",
            _ => return None,
        })
    });
    escaped.replace("-{}$>$", r"$\to$")
}

fn replace(text: &str, replacement: impl Fn(char) -> Option<&'static str>) -> String {
    let mut escaped = String::new();
    for c in one_cell_each(text) {
        match replacement(c) {
            Some(other) => escaped += other,
            None => escaped.push(c),
        }
    }
    escaped
}

/// For a table in a terminal, which control characters could command or put out of line.
pub fn text(text: &str) -> String {
    one_cell_each(text).collect()
}

fn one_cell_each(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(|c| match c {
        '\n' => c,
        '\t' => ' ',
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    })
}

/// Spells out the control characters in what a program printed: a terminal would obey them, and
/// XML forbids them.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' | '\t' => safe.push(character),
            _ if character.is_control() => safe.extend(character.escape_default()),
            _ => safe.push(character),
        }
    }
    safe
}
