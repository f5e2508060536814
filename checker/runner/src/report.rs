//! The results of a run of tests: for people, for scripts, and for CI servers.

use std::fmt::Write;

use phasebook_core::front::{Diagnostic, Lines};
use phasebook_core::runtime::Trap;
use phasebook_draw::escape::printable;
use phasebook_draw::table::Table;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use serde::Serialize;

const MAX_MESSAGE_BYTES: usize = 2_000;
/// With more files than this, the table lists only those that have failures.
const MAX_PASSING_ROWS: usize = 20;

#[derive(Serialize)]
pub struct Report {
    pub passed: usize,
    pub failed: usize,
    pub tests: Vec<TestResult>,
}

#[derive(Serialize)]
pub struct TestResult {
    pub file: String,
    pub name: String,
    pub line: u32,
    /// `passed` or `failed`.
    pub status: &'static str,
    pub failures: Vec<Problem>,
    /// Its share of its file's time.
    #[serde(skip)]
    pub seconds: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Problem {
    pub line: u32,
    pub message: String,
}

impl Report {
    pub fn new(tests: Vec<TestResult>) -> Report {
        let failed = count_failed(&tests);
        Report { passed: tests.len() - failed, failed, tests }
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        for TestResult { file, name, failures, .. } in &self.tests {
            for Problem { line, message } in failures {
                _ = writeln!(text, "{file}:{line}: in {name}: {message}");
            }
        }
        let list_all = self.files().count() <= MAX_PASSING_ROWS;
        let rows = self.files().filter(|tests| list_all || count_failed(tests) > 0).map(|tests| {
            let failed = count_failed(tests);
            [tests[0].file.clone(), (tests.len() - failed).to_string(), failed.to_string()]
        });
        let table = Table::new(["file", "passed", "failed"]).align_right([1, 2]).with_rows(rows);
        if !table.rows.is_empty() {
            text += &table.text();
        }
        text + &format!("{} passed, {} failed\n", self.passed, self.failed)
    }

    /// JUnit's XML, with a suite for each file.
    pub fn junit(&self) -> std::io::Result<Vec<u8>> {
        let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        let counts = |tests: &[TestResult]| {
            [tests.len(), count_failed(tests)].map(|count| count.to_string())
        };
        let [tests, failures] = counts(&self.tests);
        let root = xml
            .create_element("testsuites")
            .with_attributes([("tests", &*tests), ("failures", &*failures)]);
        root.write_inner_content(|xml| {
            self.files().try_for_each(|file| {
                let ([tests, failures], name) = (counts(file), printable(&file[0].file));
                let attributes = [("name", &*name), ("tests", &*tests), ("failures", &*failures)];
                let suite = xml.create_element("testsuite").with_attributes(attributes);
                suite
                    .write_inner_content(|xml| {
                        file.iter().try_for_each(|test| test.write_junit(xml))
                    })
                    .map(drop)
            })
        })?;
        Ok([xml.into_inner(), b"\n".to_vec()].concat())
    }

    fn files(&self) -> impl Iterator<Item = &[TestResult]> {
        self.tests.chunk_by(|one, next| one.file == next.file)
    }
}

fn count_failed(tests: &[TestResult]) -> usize {
    tests.iter().filter(|test| !test.failures.is_empty()).count()
}

impl TestResult {
    pub fn new(
        file: &str,
        name: String,
        line: u32,
        failures: Vec<Problem>,
        seconds: f64,
    ) -> TestResult {
        let status = if failures.is_empty() { "passed" } else { "failed" };
        TestResult { file: file.to_owned(), name, line, status, failures, seconds }
    }

    fn write_junit(&self, xml: &mut Writer<Vec<u8>>) -> std::io::Result<()> {
        let (file, line, time) =
            (printable(&self.file), self.line.to_string(), format!("{:.6}", self.seconds));
        let attributes = [
            ("name", &*self.name),
            ("classname", &*file),
            ("file", &*file),
            ("line", &*line),
            ("time", &*time),
        ];
        let case = xml.create_element("testcase").with_attributes(attributes);
        let Some(first) = self.failures.first() else { return case.write_empty().map(drop) };
        let all: Vec<_> = self
            .failures
            .iter()
            .map(|problem| format!("{file}:{}: {}", problem.line, problem.message))
            .collect();
        case.write_inner_content(|xml| {
            let failure =
                xml.create_element("failure").with_attribute(("message", &*first.message));
            failure.write_text_content(BytesText::new(&all.join("\n"))).map(drop)
        })
        .map(drop)
    }
}

impl Problem {
    pub fn new(line: u32, message: impl AsRef<str>) -> Problem {
        let message = message.as_ref();
        Problem {
            line,
            message: printable(&message[..message.floor_char_boundary(MAX_MESSAGE_BYTES)]),
        }
    }

    pub(crate) fn of_error(lines: &Lines, error: &Diagnostic) -> Problem {
        Problem::new(
            lines.position(error.span).line,
            format!("error[{}]: {}", error.kind, error.message),
        )
    }

    /// At the trap's own line if it has one, else at `line`.
    pub(crate) fn of_trap(line: u32, trap: &Trap) -> Problem {
        Problem::new(trap.position().map_or(line, |at| at.line), trap.to_string())
    }
}
