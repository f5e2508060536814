//! Compile-time errors.

use serde::{Deserialize, Serialize};

use super::Span;
use super::ast::MAX_NESTING;
use crate::text::word_enum;

word_enum! {
    /// What is wrong, and so where the error is placed.
    ErrorKind {
        /// A character that starts no token. At that character.
        BadCharacter = "bad-character",
        /// A number with more than one `.`. At the number.
        BadNumber = "bad-number",
        /// At the first token that the grammar does not allow.
        Syntax = "syntax",
        /// An operator that cannot be defined so. At its prototype.
        BadOperator = "bad-operator",
        /// The left of `=` is no variable. At that left side.
        BadAssignment = "bad-assignment",
        /// An infix `=` after `binary=` was defined. At the `=`.
        AmbiguousAssignment = "ambiguous-assignment",
        /// Nesting past [`MAX_NESTING`]. No graded case has it.
        TooDeep = "too-deep",
        /// More than [`MAX_ENUMS`](super::ast::MAX_ENUMS) enums. No exercise checks for it.
        TooManyEnums = "too-many-enums",
        /// At the name.
        UnknownVariable = "unknown-variable",
        /// A call of a name that is neither defined, built in nor declared. At the name.
        UnknownFunction = "unknown-function",
        /// A call of a name that has only an `extern`. At the name in the call.
        UndefinedExtern = "undefined-extern",
        /// In an annotation, or before the `.` of a variant, where it must be an enum. At the name.
        UnknownType = "unknown-type",
        /// At the name after the `.`.
        UnknownVariant = "unknown-variant",
        /// A second function, type (`float`, `int` and `bool` come first), variant of one enum, or
        /// parameter of one prototype with the same name. At the later name.
        Duplicate = "duplicate",
        /// At the expression that does not fit or is no condition; or at the whole operation, `if`
        /// or call whose parts have no common type, or one that it cannot work on.
        TypeMismatch = "type-mismatch",
        /// At the call.
        ArgumentCount = "argument-count",
        /// An `extern` that disagrees with the function that it names. At the `extern`'s name.
        SignatureMismatch = "signature-mismatch",
        /// An `int` literal beyond 64 bits. At the literal.
        OutOfRange = "out-of-range",
        /// The end of a `for` that can never change. At that expression.
        ConstantLoopEnd = "constant-loop-end",
    }
}

/// ```
/// use phasebook_core::front::{Diagnostic, ErrorKind, Span};
///
/// let error = Diagnostic::new(ErrorKind::UnknownVariable, Span::new(4, 7), "no variable `cuont`")
///     .help("did you mean `count`?");
/// assert_eq!(error.span.range(), 4..7);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub kind: ErrorKind,
    pub span: Span,
    pub message: String,
    /// Remarks to show under stretches of the source, which may include `span` itself.
    #[serde(default)]
    pub labels: Vec<(Span, String)>,
    #[serde(default)]
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn new(kind: ErrorKind, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { kind, span, message: message.into(), labels: Vec::new(), help: None }
    }

    pub fn too_deep(span: Span) -> Diagnostic {
        let message = format!("expressions nest more than {MAX_NESTING} deep");
        Diagnostic::new(ErrorKind::TooDeep, span, message).help("move part of it into a function")
    }

    pub fn label(mut self, span: Span, remark: impl Into<String>) -> Diagnostic {
        self.labels.push((span, remark.into()));
        self
    }

    pub fn help(self, advice: impl Into<String>) -> Diagnostic {
        Diagnostic { help: Some(advice.into()), ..self }
    }
}
