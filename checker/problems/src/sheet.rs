//! A typed answer: its lines, their words, and the table that they may form.

use crate::Mistake;

/// What parts the cells of a table, in order of preference. Failing these, blanks do.
const SEPARATORS: [char; 5] = ['|', '│', '\t', ';', ','];
const ARROWS: [&str; 6] = ["-->", "::=", "=>", "→", "⟶", "↦"];

pub struct Sheet {
    /// Without blank lines, comments and the rules between a table's rows.
    pub lines: Vec<Line>,
}

pub struct Line {
    number: usize,
    /// Every arrow is `->`.
    pub text: String,
}

/// A cell of a table, with the labels of its row and column.
pub struct Cell<'a> {
    pub line: &'a Line,
    pub row: &'a str,
    pub column: &'a str,
    pub text: &'a str,
}

impl Sheet {
    pub fn new(answer: &str) -> Sheet {
        let text = answer.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let text = ARROWS.iter().fold(text, |text, arrow| text.replace(arrow, "->"));
        let has_content = |text: &str| {
            let is_comment =
                ["//", "# ", "## ", "```"].iter().any(|mark| text.trim_start().starts_with(mark));
            !is_comment && text.contains(|c: char| c.is_alphanumeric() || "(){}".contains(c))
        };
        let lines = (1..).zip(text.lines()).filter(|(_, text)| has_content(text));
        Sheet {
            lines: lines
                .map(|(number, text)| Line { number, text: text.replace('\\', "") })
                .collect(),
        }
    }

    /// Looks for a header that has only known columns after its corner. Returns the cells below it,
    /// and the lines that are no part of the table: all of them, if there is no such header.
    pub fn table(
        &self,
        is_column: impl Fn(&str) -> bool,
    ) -> Result<(Vec<Cell<'_>>, Vec<&Line>), Mistake> {
        let (mut cells, mut others) = (Vec::<Cell>::new(), Vec::new());
        let mut header: Option<(Option<char>, Vec<&str>)> = None;
        for line in &self.lines {
            let Some((separator, columns)) = &header else {
                let separator = SEPARATORS.into_iter().find(|&mark| line.text.contains(mark));
                let mut columns = line.cells(separator);
                if separator.is_none() && is_column(columns[0]) {
                    columns.insert(0, "");
                }
                columns.truncate(
                    columns.iter().rposition(|label| !label.is_empty()).map_or(0, |at| at + 1),
                );
                let is_header = columns.len() > 2
                    && !columns[0].contains([':', '=', '>', '(', '['])
                    && columns[1..].iter().all(|label| label.is_empty() || is_column(label));
                if is_header {
                    header = Some((separator, columns))
                } else {
                    others.push(line)
                }
                continue;
            };
            let texts = line.cells(*separator);
            if texts.len() == 1 || texts[0].contains(':') {
                others.push(line);
                continue;
            } else if separator.is_none() && texts.len() != columns.len() {
                return Err(line.unclear("one entry for each column, with `-` for an empty cell"));
            } else if texts.iter().skip(columns.len()).any(|text| !text.is_empty()) {
                return Err(line.unclear("no more cells than the header has"));
            }
            // A row without a label continues the one above.
            let row = if texts[0].is_empty() {
                cells.last().map_or("", |cell| cell.row)
            } else {
                texts[0]
            };
            for (at, &column) in
                columns.iter().enumerate().filter(|(at, label)| *at > 0 && !label.is_empty())
            {
                let text = texts.get(at).filter(|text| !["-", "–", "—"].contains(text));
                cells.push(Cell { line, row, column, text: text.unwrap_or(&"") });
            }
        }
        Ok((cells, others))
    }
}

impl Line {
    pub fn unclear(&self, expected: &str) -> Mistake {
        Mistake::new(format!("line {} cannot be read: expected {expected}", self.number))
            .with("the line", self.text.trim())
    }

    fn cells(&self, separator: Option<char>) -> Vec<&str> {
        let Some(separator) = separator else { return self.blank_separated() };
        let mut text = self.text.trim_matches(' ');
        if ['|', '│'].contains(&separator) {
            text = text
                .strip_prefix(separator)
                .filter(|rest| rest.ends_with(separator))
                .unwrap_or(text);
        }
        // A separator in a set or in quotes is part of the cell.
        let (mut in_set, mut in_quotes) = (false, false);
        let ends_cell = |c: char| {
            in_set = (in_set || c == '{') && c != '}';
            in_quotes ^= c == '"';
            c == separator && !in_set && !in_quotes
        };
        text.split(ends_cell).map(|cell| cell.trim().trim_matches(['"', '`'])).collect()
    }

    /// A set is one cell, and so is a state with the marks before it.
    fn blank_separated(&self) -> Vec<&str> {
        let (mut in_set, mut has_name) = (false, false);
        let ends_cell = |c: char| {
            in_set = (in_set || c == '{') && c != '}';
            has_name |= c.is_alphanumeric() || "{#$∅".contains(c);
            c.is_whitespace() && !in_set && has_name
        };
        self.text.split(ends_cell).map(str::trim).filter(|cell| !cell.is_empty()).collect()
    }
}

/// Names, numbers, `->`, and each of `marks`. All else only parts them.
pub fn words<'a>(mut text: &'a str, marks: &str) -> Vec<&'a str> {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '\'';
    let mut words = Vec::new();
    while let Some(next) = text.chars().next() {
        let length = match next {
            '-' if text.starts_with("->") => 2,
            _ if is_in_name(next) => text.find(|c| !is_in_name(c)).unwrap_or(text.len()),
            _ => next.len_utf8(),
        };
        words.extend(
            (length > next.len_utf8() || is_in_name(next) || marks.contains(next))
                .then(|| &text[..length]),
        );
        text = &text[length..];
    }
    words
}

pub fn is_any_of(word: &str, spellings: &[&str]) -> bool {
    spellings.iter().any(|spelling| spelling.eq_ignore_ascii_case(word))
}
