//! What a file's comments say should happen.

use crate::report::Problem;

#[derive(Clone, Debug, PartialEq)]
pub struct Expectation {
    pub kind: Expect,
    pub line: u32,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expect {
    /// `# expect: TEXT`, a line of output.
    Output,
    /// `# expect error: TEXT`, the kind or part of the message of a compile-time error on this line.
    Error,
    /// `# expect run-time error: TEXT`, part of its message.
    Trap,
}

/// A comment that starts with `expect` and is none of these is an error: ignored, it would pass.
pub fn expectations(source: &str) -> Result<Vec<Expectation>, Problem> {
    let mut found = Vec::new();
    for (line, text) in (1..).zip(source.lines()) {
        // The language has no strings, so a line's first `#` starts its comment.
        let Some((head, text)) =
            text.split_once('#').and_then(|(_, comment)| comment.split_once(':'))
        else {
            continue;
        };
        let head = head.trim_start_matches('#').to_lowercase().replace('-', "");
        let kind = match head.split_whitespace().collect::<Vec<_>>()[..] {
            ["expect" | "expected"] | ["expect" | "expected", "output"] => Expect::Output,
            ["expect" | "expected", "error"] => Expect::Error,
            ["expect" | "expected", "runtime", "error"]
            | ["expect" | "expected", "run", "time", "error"] => Expect::Trap,
            ["expect", ..] => {
                let message = "this is no expectation: write `expect:`, `expect error:` or `expect run-time error:`";
                return Err(Problem::new(line, message));
            }
            _ => continue,
        };
        found.push(Expectation { kind, line, text: text.trim_prefix(' ').trim_end().to_owned() });
    }
    Ok(found)
}
