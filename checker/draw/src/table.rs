//! Tables, as text, Markdown, LaTeX and HTML.

use std::fmt;

use tabled::builder::Builder;
use tabled::settings::object::Columns;
use tabled::settings::{Alignment, Style};

use crate::{escape, latex};

/// Rows of plain text under a header. A cell may have several lines. It displays as [`Self::text`].
///
/// ```
/// use phasebook_draw::table::Table;
///
/// let mut table = Table::new(["rule", "uses"]).align_right([1]);
/// table.row(["a|b", "12"]);
/// assert_eq!(table.markdown(), "| rule | uses |\n|---|--:|\n| a\\|b | 12 |\n");
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// Cells to draw the eye to in HTML, as (row, column).
    pub marked: Vec<(usize, usize)>,
    right: Vec<usize>,
}

impl Table {
    pub fn new(header: impl IntoIterator<Item = impl ToString>) -> Table {
        Table { header: strings(header), ..Table::default() }
    }

    /// Sets the columns of numbers, counted from 0.
    pub fn align_right(self, columns: impl IntoIterator<Item = usize>) -> Table {
        Table { right: columns.into_iter().collect(), ..self }
    }

    /// Adds a row. A short one is filled with empty cells.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl ToString>) {
        let mut cells = strings(cells);
        cells.resize(cells.len().max(self.header.len()), String::new());
        self.rows.push(cells);
    }

    /// Adds a row for each item.
    pub fn with_rows<Row: IntoIterator<Item = impl ToString>>(
        mut self,
        rows: impl IntoIterator<Item = Row>,
    ) -> Table {
        rows.into_iter().for_each(|row| self.row(row));
        self
    }

    /// Like every rendering, it ends with a line break.
    pub fn text(&self) -> String {
        let mut table = Builder::from_iter(self.escaped(escape::text)).build();
        table.with(Style::rounded());
        for &column in &self.right {
            table.modify(Columns::one(column), Alignment::right());
        }
        format!("{table}\n")
    }

    pub fn markdown(&self) -> String {
        let rows = self.escaped(escape::markdown).map(|row| format!("| {} |\n", row.join(" | ")));
        let mut lines: Vec<String> = rows.collect();
        let rule = |column| if self.right.contains(&column) { "--:|" } else { "---|" };
        lines.insert(1, format!("|{}\n", String::from_iter((0..self.header.len()).map(rule))));
        lines.concat()
    }

    /// It needs no package. A long table is cut into pages, and a wide one is wrapped.
    pub fn latex(&self) -> String {
        latex::table(self, |column| self.right.contains(&column))
    }

    /// A marked cell has the class `marked`.
    pub fn html(&self) -> String {
        let mut html = String::from("<table>\n");
        let rows = self.escaped(|text| escape::html(text).replace('\n', "<br>"));
        for (line, cells) in rows.enumerate() {
            html += if line == 0 { "<thead><tr>" } else { "<tr>" };
            for (column, cell) in cells.iter().enumerate() {
                let tag = if line == 0 { "th" } else { "td" };
                let is_marked = line > 0 && self.marked.contains(&(line - 1, column));
                let class = if is_marked { r#" class="marked""# } else { "" };
                let is_right = self.right.contains(&column);
                let align = if is_right { r#" style="text-align:right""# } else { "" };
                html += &format!("<{tag}{class}{align}>{cell}</{tag}>");
            }
            html += if line == 0 { "</tr></thead>\n<tbody>\n" } else { "</tr>\n" };
        }
        html + "</tbody></table>\n"
    }

    /// The header, then the rows.
    fn escaped(&self, escape: impl Fn(&str) -> String) -> impl Iterator<Item = Vec<String>> {
        let rows = std::iter::once(&self.header).chain(&self.rows);
        rows.map(move |row| row.iter().map(|cell| escape(cell)).collect())
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text())
    }
}

fn strings(cells: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    cells.into_iter().map(|cell| cell.to_string()).collect()
}
