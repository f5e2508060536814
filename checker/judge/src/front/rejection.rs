//! Judging a rejection: it needs the right kinds of error, in the right places.

use phasebook_core::front::{Checked, Diagnostic, Span};
use phasebook_draw::diagnostic::Report;

use crate::Mistake;

/// An error that must be reported, starting anywhere in `window`.
pub struct Required {
    pub error: Diagnostic,
    pub window: Span,
}

impl Required {
    pub fn at_its_own_place(error: Diagnostic) -> Required {
        Required { window: error.span, error }
    }

    pub fn is_met_by(&self, found: &Diagnostic) -> bool {
        let start = found.span.start;
        found.kind == self.error.kind
            && (start == self.window.start || (self.window.start..self.window.end).contains(&start))
    }
}

/// The product that the reference gives, or the errors that must be reported instead.
pub type Expected<T> = Result<T, Vec<Required>>;

pub fn errors_at_their_own_places<T>(reference: Checked<T>) -> Expected<T> {
    reference.map_err(|errors| errors.into_iter().map(Required::at_its_own_place).collect())
}

/// Settles every case but that where both accept, which is left to `compare`. An error that is not
/// required is a mistake unless it is `tolerated`.
pub fn judge<T>(
    source: &str,
    expected: &Expected<T>,
    found: Checked<T>,
    tolerated: impl Fn(&Diagnostic) -> bool,
    compare: impl FnOnce(&T, T) -> Result<(), Mistake>,
) -> Result<(), Mistake> {
    let (required, found) = match (expected, found) {
        (Ok(expected), Ok(found)) => return compare(expected, found),
        (Ok(_), Err(found)) => {
            return Err(Mistake::new("this is valid, but was rejected")
                .with("found", show_all(source, &found)));
        }
        (Err(required), Ok(_)) => {
            let mistake = Mistake::new("this should be rejected, but was accepted");
            return Err(mistake.with("expected", show(source, &required[0].error)));
        }
        (Err(required), Err(found)) => (required, found),
    };
    if let Some(Required { error, .. }) =
        required.iter().find(|one| !found.iter().any(|error| one.is_met_by(error)))
    {
        let mistake =
            Mistake::new(format!("no error of the kind `{}` is reported at its place", error.kind));
        return Err(mistake
            .with("expected", show(source, error))
            .with("found", show_all(source, &found)));
    }
    match found
        .iter()
        .find(|error| !tolerated(error) && !required.iter().any(|one| one.is_met_by(error)))
    {
        Some(extra) => Err(Mistake::new("an error is reported where there is none")
            .with("found", show(source, extra))),
        None => Ok(()),
    }
}

/// An expression may be blamed from any parenthesis that opens just before it.
pub fn with_opening_parentheses(source: &str, span: Span) -> Span {
    Span::new(source[..span.range().start].trim_end_matches('(').len(), span.range().end)
}

/// The line of `span`, with `remark` under it.
pub fn point_at(source: &str, span: Span, remark: &str) -> String {
    let report = Report { labels: vec![(span.range(), remark)], ..Report::default() };
    let rendered = report.render("case", source, false);
    rendered.lines().skip_while(|line| !line.contains('|')).collect::<Vec<_>>().join("\n")
}

fn show(source: &str, error: &Diagnostic) -> String {
    let message = &error.message[..error.message.floor_char_boundary(200)];
    point_at(source, error.span, &format!("{}: {message}", error.kind))
}

fn show_all(source: &str, errors: &[Diagnostic]) -> String {
    let shown: Vec<_> = errors.iter().take(3).map(|error| show(source, error)).collect();
    if shown.is_empty() { "an empty list of errors".into() } else { shown.join("\n") }
}
