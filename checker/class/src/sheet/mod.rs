//! The instructor's own Moodle worksheet or Canvas gradebook.

mod cells;
pub mod comment;
pub mod times;

use std::collections::BTreeMap;
use std::path::Path;

use phasebook_kit::{bad_input, files};
use serde::{Deserialize, Serialize};

use crate::directory::Directory;
use crate::gradebook::Student;
use crate::{Points, Row, names};
use cells::Cells;

// Moodle translates its headings. These are the English and the German ones.
const GRADE: &[&str] = &["Grade", "Bewertung"];
const IDENTIFIER: &[&str] = &["Identifier", "ID"];
const MAXIMUM: &[&str] = &["Maximum Grade", "Bestwertung", "Maximale Bewertung"];
const COMMENTS: &[&str] = &["Feedback comments", "Feedback als Kommentar"];
const GROUP: &[&str] = &["Group", "Gruppe"];

/// The columns that a plain folder may be named after.
#[rustfmt::skip]
const NAMES: &[&str] = &[
    "Full name", "Vollständiger Name", "Email address", "E-Mail-Adresse", "ID number", "ID-Nummer",
    "Username", "Anmeldename", "Student", "SIS User ID", "SIS Login ID",
];

/// Canvas's grade for a student who need not do the assignment.
const EXCUSED: &str = "EX";

/// A sheet as it was given.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SheetFile {
    name: String,
    bytes: Vec<u8>,
    /// The heading of the column to fill in, if the instructor has named it.
    column: Option<String>,
}

pub struct Sheet<'a> {
    name: &'a str,
    cells: Cells<'a>,
    is_canvas: bool,
    id: usize,
    grade: usize,
}

impl SheetFile {
    pub fn read(path: &Path, column: Option<String>) -> anyhow::Result<SheetFile> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(SheetFile { name, bytes: read_table(path)?, column })
    }

    /// Also refuses a gradebook whose only assignment is another one.
    pub(crate) fn parse_for_new_run(&self, assignment: &str) -> anyhow::Result<Sheet<'_>> {
        let sheet = self.parse(assignment)?;
        let heading = sheet.cells.heading.get(sheet.grade);
        if sheet.is_canvas && !self.means(heading, assignment) {
            return Err(bad_input(format!(
                "{} has no assignment `{assignment}`; if “{heading}” is meant, say so with --column",
                self.name
            )));
        }
        Ok(sheet)
    }

    pub(crate) fn parse(&self, assignment: &str) -> anyhow::Result<Sheet<'_>> {
        let is_canvas =
            |row: &cells::Row| row.column(&["Student"]).and(row.column(&["ID"])).is_some();
        let grade_headings = self.column.as_deref().map_or(GRADE.to_vec(), |named| vec![named]);
        let is_heading = |row: &cells::Row| {
            is_canvas(row) || row.texts().count() > 1 && row.column(&grade_headings).is_some()
        };
        let name = &self.name;
        let cells = Cells::read(&self.bytes, is_heading).ok_or_else(|| {
            bad_input(format!(
                "{name} is neither a Moodle worksheet, with a column `{}`, nor a Canvas gradebook, \
                 with `Student` and `ID`; for Moodle in another language, give --column",
                grade_headings[0]
            ))
        })?;
        let (heading, is_canvas) = (&cells.heading, is_canvas(&cells.heading));
        let grade = match heading.column(&grade_headings).filter(|_| !is_canvas) {
            Some(column) => column,
            None => self.canvas_column(heading, assignment)?,
        };
        let id = heading.column(if is_canvas { &["ID"] } else { IDENTIFIER }).unwrap_or(0);
        let sheet = Sheet { name, cells, is_canvas, id, grade };
        for row in sheet.student_rows() {
            sheet.maximum(row)?;
        }
        Ok(sheet)
    }

    fn canvas_column(&self, heading: &cells::Row, assignment: &str) -> anyhow::Result<usize> {
        let titled = heading.texts().enumerate().filter(|(_, text)| canvas_title(text).is_some());
        let mut titled: Vec<_> = titled.collect();
        let all = titled.iter().map(|(_, text)| *text).collect::<Vec<_>>().join("; ");
        if titled.len() > 1 || self.column.is_some() {
            titled.retain(|(_, text)| self.means(text, assignment));
        }
        match titled[..] {
            [(column, _)] => Ok(column),
            _ => {
                Err(bad_input(format!("{}: choose an assignment with --column: {all}", self.name)))
            }
        }
    }

    fn means(&self, heading: &str, assignment: &str) -> bool {
        let meant = names::key(self.column.as_deref().unwrap_or(assignment));
        canvas_title(heading).into_iter().chain([heading]).any(|it| names::key(it) == meant)
    }
}

impl Sheet<'_> {
    /// The sheet with the marks in it, scaled to its own maximum; and notes on what did not fit.
    pub fn fill(
        &self,
        roster: &[Student],
        marks: &[Row],
    ) -> anyhow::Result<(Vec<u8>, Vec<String>)> {
        let (mut changes, mut notes) = (BTreeMap::new(), Vec::new());
        let comments = self.cells.heading.column(COMMENTS).filter(|_| !self.is_canvas);
        let (mut replaced, mut filled) = (Vec::new(), 0);
        for (rows, mark) in self.rows_of(roster).into_iter().zip(marks) {
            if rows.is_empty() {
                notes.push(format!("{} has no single row in {}", mark.student, self.name));
            }
            for index in rows {
                filled += 1;
                let (row, Some(score)) = (&self.cells.rows[index], mark.score) else { continue };
                let old = row.get(self.grade);
                if self.is_canvas && old.eq_ignore_ascii_case(EXCUSED) {
                    notes.push(format!(
                        "{} is excused in {}, and stays so",
                        mark.student, self.name
                    ));
                    continue;
                }
                let (maximum, has_comma) = self.maximum(row)?;
                let share = if mark.max_score.0 > 0.0 { score.0 / mark.max_score.0 } else { 0.0 };
                // Moodle skips a grade above the maximum. Canvas takes it as extra credit.
                let is_capped = share > 1.0 && !self.is_canvas;
                if is_capped {
                    notes.push(format!("{} gets the maximum; Moodle takes no more", mark.student));
                }
                let grade = Points::new(if is_capped { maximum } else { share * maximum });
                if !old.is_empty() && read_number(old) != Some(grade.0) {
                    replaced.push(mark.student.as_str());
                }
                let grade =
                    format!("{:.2}", grade.0).replace('.', if has_comma { "," } else { "." });
                changes.insert((index, self.grade), grade.into_bytes());
                if let Some(column) = comments
                    && let Some(renewed) = comment::renewed(row.bytes(column), &mark.summary)
                {
                    changes.insert((index, column), renewed);
                }
            }
        }
        let (name, absent) = (self.name, self.student_rows().count().saturating_sub(filled));
        notes.push(format!(
            "the marks are in the column “{}” of sheet.csv",
            self.cells.heading.get(self.grade)
        ));
        if absent > 0 {
            notes.push(format!("rows of {name} with no submission, left as they were: {absent}"));
        }
        if !replaced.is_empty() {
            notes.push(format!("these had another grade in {name}: {}", replaced.join("; ")));
        }
        Ok((self.cells.with(&changes), notes))
    }

    /// Each student's row; or for a team, all its members' rows.
    fn rows_of(&self, roster: &[Student]) -> Vec<Vec<usize>> {
        let index = |keys: &dyn Fn(&cells::Row) -> Vec<String>| {
            let mut rows = BTreeMap::<String, Vec<usize>>::new();
            for (at, row) in
                self.cells.rows.iter().enumerate().filter(|(_, row)| self.id_of(row).is_some())
            {
                keys(row).into_iter().for_each(|key| rows.entry(key).or_default().push(at));
            }
            rows.values_mut().for_each(Vec::dedup);
            rows
        };
        let cells_under = |headings: &[&str]| {
            let columns: Vec<_> =
                headings.iter().filter_map(|it| self.cells.heading.column(&[it])).collect();
            index(&|row| columns.iter().map(|&column| names::key(row.get(column))).collect())
        };
        let by_id = index(&|row| self.id_of(row).map(String::from).into_iter().collect());
        let (by_name, by_team) = (cells_under(NAMES), cells_under(GROUP));
        // A team's number is not a participant's, although the two may be equal.
        let are_teams = roster.iter().any(|team| by_team.contains_key(&names::key(&team.name)));
        let directory = Directory::of(roster);
        let rows = |student @ Student { name, lms_id, .. }: &Student| match lms_id {
            // Both would get the same rows, and the second mark would replace the first.
            None if directory.has_twin(student) => None,
            _ if are_teams => by_team.get(&names::key(name)),
            Some(id) => by_id.get(id).filter(|rows| rows.len() == 1),
            None => by_name.get(&names::key(name)).filter(|rows| rows.len() == 1),
        };
        roster.iter().map(|student| rows(student).cloned().unwrap_or_default()).collect()
    }

    fn student_rows(&self) -> impl Iterator<Item = &cells::Row> {
        self.cells.rows.iter().filter(|row| self.id_of(row).is_some())
    }

    /// Moodle puts a translated word before the number.
    fn id_of<'a>(&self, row: &'a cells::Row) -> Option<&'a str> {
        // Some tools save 12 as 12.0.
        let text = row.get(self.id).trim_end_matches(".0");
        let id = &text[text.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
        Some(id).filter(|id| !id.is_empty())
    }

    /// The highest grade that `row` can have, and whether decimals take a comma.
    fn maximum(&self, row: &cells::Row) -> anyhow::Result<(f64, bool)> {
        let cells = &self.cells;
        let place = if self.is_canvas {
            let is_maxima = |row: &&cells::Row| row.column(&["Points Possible"]).is_some();
            cells.rows.iter().take(8).find(is_maxima).map(|row| (row, self.grade))
        } else {
            // In every language it follows the grade.
            let next = Some(self.grade + 1).filter(|&next| read_number(row.get(next)).is_some());
            cells.heading.column(MAXIMUM).or(next).map(|column| (row, column))
        };
        let Some((row, text)) = place.map(|(row, column)| (row, row.get(column))) else {
            let lacking =
                if self.is_canvas { "row `Points Possible`" } else { "column `Maximum Grade`" };
            return Err(bad_input(format!("{} has no {lacking} to scale the marks to", self.name)));
        };
        let maximum = read_number(text).ok_or_else(|| {
            let (name, line) = (self.name, cells.line_of(row));
            bad_input(format!(
                "{name}, line {line}: the maximum `{text}` is not a number like 100.00"
            ))
        })?;
        Ok((maximum, text.contains(',')))
    }
}

/// Canvas heads an assignment `Title (id)`.
fn canvas_title(heading: &str) -> Option<&str> {
    let (title, id) = heading.strip_suffix([')', '）'])?.rsplit_once(['(', '（'])?;
    id.parse::<u64>().ok().map(|_| title)
}

/// UTF-16 becomes UTF-8, which the LMS wants. In other encodings, the bytes stay as they are.
fn read_table(path: &Path) -> anyhow::Result<Vec<u8>> {
    let bytes = files::read(path)?;
    // How .xlsx and .ods files begin, and how .xls files do.
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(bad_input(format!("{} is a workbook; save it as CSV", path.display())));
    }
    Ok(match encoding_rs::Encoding::for_bom(&bytes) {
        Some((encoding, _)) => encoding.decode_without_bom_handling(&bytes).0.into_owned().into(),
        None => bytes,
    })
}

/// With a decimal point or comma. `1,000` could be a thousand or one, so it is not read.
fn read_number(text: &str) -> Option<f64> {
    let is_ambiguous = text.split_once([',', '.']).is_some_and(|(_, decimals)| decimals.len() == 3);
    let number: f64 = text.replace(',', ".").parse().ok().filter(|_| !is_ambiguous)?;
    (number.is_finite() && number >= 0.0).then_some(number)
}
