//! A CSV file whose cells can be replaced while every other byte stays as it is.

use std::collections::BTreeMap;
use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};

use crate::names;

pub struct Cells<'a> {
    bytes: &'a [u8],
    delimiter: u8,
    pub heading: Row,
    /// Those below the heading.
    pub rows: Vec<Row>,
}

pub struct Row(Vec<Cell>);

struct Cell {
    /// Without its quotes, in the file's own encoding.
    bytes: Vec<u8>,
    text: String,
    place: Range<usize>,
}

impl<'a> Cells<'a> {
    /// Finds the separator and the heading together: they are those that `is_heading` accepts.
    pub fn read(bytes: &'a [u8], is_heading: impl Fn(&Row) -> bool) -> Option<Cells<'a>> {
        b",;\t|".iter().find_map(|&delimiter| {
            let mut rows = split(bytes, delimiter).into_iter();
            let heading = rows.find(&is_heading)?;
            Some(Cells { bytes, delimiter, heading, rows: rows.collect() })
        })
    }

    /// The file with the given cells, by row and column, replaced.
    pub fn with(&self, changes: &BTreeMap<(usize, usize), Vec<u8>>) -> Vec<u8> {
        let (mut file, mut copied) = (Vec::new(), 0);
        let mut widths: Vec<usize> = self.rows.iter().map(|row| row.0.len()).collect();
        for (&(row, column), text) in changes {
            let cells = &self.rows[row].0;
            let end = cells.last().map_or(0, |last| last.place.end);
            let place = cells.get(column).map_or(end..end, |cell| cell.place.clone());
            file.extend(&self.bytes[copied..place.start]);
            // A row may stop short of its last, empty cells.
            file.extend((widths[row]..=column).map(|_| self.delimiter));
            widths[row] = widths[row].max(column + 1);
            if text.iter().any(|byte| *byte == self.delimiter || b"\"\r\n".contains(byte)) {
                let pieces = Vec::from_iter(text.split(|&byte| byte == b'"'));
                file.extend([b"\"", &pieces.join(&b"\"\""[..])[..], b"\""].concat());
            } else {
                file.extend(text);
            }
            copied = place.end;
        }
        file.extend(&self.bytes[copied..]);
        file
    }

    pub fn line_of(&self, row: &Row) -> usize {
        1 + self.bytes[..row.0[0].place.start].iter().filter(|&&byte| byte == b'\n').count()
    }
}

impl Row {
    pub fn get(&self, column: usize) -> &str {
        self.0.get(column).map_or("", |cell| &cell.text)
    }

    pub fn bytes(&self, column: usize) -> &[u8] {
        self.0.get(column).map_or(&[], |cell| &cell.bytes)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|cell| cell.text.as_str())
    }

    /// The column that has one of these headings, in any letter case. Earlier ones are preferred.
    pub fn column(&self, headings: &[&str]) -> Option<usize> {
        let spelling = |text: &str| names::key(&text.replace('_', " ")).replace(' ', "");
        headings.iter().find_map(|it| self.texts().position(|text| spelling(text) == spelling(it)))
    }
}

fn split(bytes: &[u8], delimiter: u8) -> Vec<Row> {
    let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
    let (mut rows, mut cells, mut field) = (Vec::new(), Vec::new(), vec![0; bytes.len() + 1]);
    let (mut start, mut at, mut length) = (0, 0, 0);
    loop {
        let (result, read, written) = reader.read_field(&bytes[at..], &mut field[length..]);
        (at, length) = (at + read, length + written);
        let record_end = match result {
            ReadFieldResult::Field { record_end } => record_end,
            ReadFieldResult::End => return rows,
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => continue,
        };
        // What was read ends with the separator, unless the file did, and may begin with line ends.
        let end = at - read.min(1);
        start += bytes[start..end].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        let text = String::from_utf8_lossy(&field[..length]).trim().to_owned();
        cells.push(Cell { bytes: field[..length].to_vec(), text, place: start..end });
        (start, length) = (at, 0);
        if record_end {
            rows.push(Row(std::mem::take(&mut cells)));
        }
    }
}
