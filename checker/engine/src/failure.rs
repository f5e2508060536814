//! Why a program could not be compiled.

use phasebook_core::front::Diagnostic;
use phasebook_core::text::Malformed;
use phasebook_draw::diagnostic::Report;
use phasebook_pipeline::front::MAX_ERRORS;

#[derive(Debug)]
pub enum Failure {
    /// The program has errors.
    Rejected(Vec<Diagnostic>),
    /// This machine or this build lacks what is needed.
    Unavailable(String),
    /// A phase gave something that the next one cannot take.
    Broken(String),
}

impl Failure {
    pub fn render(&self, file: &str, source: &str, colour: bool) -> String {
        match self {
            Failure::Rejected(errors) => {
                let mut shown: Vec<_> = errors
                    .iter()
                    .map(|error| render_diagnostic(error, file, source, colour))
                    .collect();
                shown.extend(
                    (errors.len() == MAX_ERRORS)
                        .then(|| format!("Only the first {MAX_ERRORS} errors are shown.")),
                );
                shown.join("\n\n")
            }
            Failure::Unavailable(why) | Failure::Broken(why) => format!("error: {why}"),
        }
    }
}

pub fn render_diagnostic(error: &Diagnostic, file: &str, source: &str, colour: bool) -> String {
    let mut labels: Vec<_> =
        error.labels.iter().map(|(span, remark)| (span.range(), remark.as_str())).collect();
    match error.labels.iter().position(|&(span, _)| span == error.span) {
        Some(own) => labels.swap(0, own),
        // Remarks on its parts say more than one more line under the whole.
        None if labels
            .first()
            .is_some_and(|(part, _)| error.span.range().contains(&part.start)) => {}
        None => labels.insert(0, (error.span.range(), "")),
    }
    let code = Some(error.kind.word());
    Report { is_warning: false, code, message: &error.message, labels, help: error.help.as_deref() }
        .render(file, source, colour)
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(errors: Vec<Diagnostic>) -> Failure {
        Failure::Rejected(errors)
    }
}

impl From<Malformed> for Failure {
    fn from(broken: Malformed) -> Failure {
        Failure::Broken(broken.0)
    }
}

/// Without the source, only the first error's message can be given.
impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Failure::Rejected(errors) => {
                f.write_str(errors.first().map_or("rejected", |error| &error.message))
            }
            Failure::Unavailable(why) | Failure::Broken(why) => f.write_str(why),
        }
    }
}

impl std::error::Error for Failure {}
