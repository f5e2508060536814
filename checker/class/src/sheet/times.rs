//! When each student submitted, from a Moodle worksheet or from a table of times.

use std::path::Path;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use phasebook_kit::bad_input;

use super::cells::{Cells, Row};
use super::{Sheet, read_table};
use crate::directory::{Directory, Meant};
use crate::gradebook::Student;
use crate::lateness::read_time;
use crate::names;

const SUBMITTED: &[&str] = &["Last modified (submission)", "Zuletzt geändert (Abgabe)"];

/// In the order of a roster.
pub type Times = Vec<Option<Timestamp>>;

impl Sheet<'_> {
    pub fn times(&self, roster: &[Student], zone: Option<&TimeZone>) -> anyhow::Result<Times> {
        let Some(column) = self.cells.heading.column(SUBMITTED) else {
            return Ok(vec![None; roster.len()]);
        };
        let time = |rows: Vec<usize>| match rows.first() {
            Some(&row) => time_in(&self.cells, &self.cells.rows[row], column, zone, self.name),
            None => Ok(None),
        };
        let times: Result<_, _> = self.rows_of(roster).into_iter().map(time).collect();
        let advice = "If a spreadsheet rewrote it, give the sheet as it was downloaded, or --times";
        times.map_err(|why| bad_input(format!("{why}. {advice}")))
    }
}

/// Reads a table with the columns `student` and `submitted`, and notes the names that do not fit one student.
pub fn read(
    path: &Path,
    roster: &[Student],
    zone: Option<&TimeZone>,
    notes: &mut Vec<String>,
) -> anyhow::Result<Times> {
    let (bytes, name) = (read_table(path)?, path.display().to_string());
    let columns = |row: &Row| row.column(&["student"]).zip(row.column(&["submitted"]));
    let cells = Cells::read(&bytes, |row| columns(row).is_some());
    let (cells, (who, when)) = cells
        .and_then(|cells| columns(&cells.heading).map(|columns| (cells, columns)))
        .ok_or_else(|| bad_input(format!("{name} needs the columns `student` and `submitted`")))?;
    let (directory, mut latest) = (Directory::of(roster), vec![None; roster.len()]);
    for row in &cells.rows {
        let Some(time) = time_in(&cells, row, when, zone, &name).map_err(bad_input)? else {
            continue;
        };
        match directory.look_up(row.get(who)) {
            Meant::One(at) => latest[at] = latest[at].max(Some(time)),
            Meant::Several(doubt) => notes.push(format!("a time was not used: {doubt}")),
            Meant::Nobody => notes
                .push(format!("the time for `{}` fits no submission", names::tidy(row.get(who)))),
        }
    }
    Ok(latest)
}

fn time_in(
    cells: &Cells,
    row: &Row,
    column: usize,
    zone: Option<&TimeZone>,
    file: &str,
) -> Result<Option<Timestamp>, String> {
    let heading = cells.heading.get(column);
    let text = Some(row.get(column)).filter(|&text| !["", "-", heading].contains(&text));
    let time = text.map(|text| read_time(text, zone)).transpose();
    time.map_err(|why| format!("{file}, line {}, column “{heading}”: {why}", cells.line_of(row)))
}
