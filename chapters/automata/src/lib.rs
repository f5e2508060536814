//! Regular expressions and finite automata: from a pattern to its minimal DFA.

pub mod compare;
pub mod minimize;
pub mod moore;
pub mod regex_parse;
pub mod simulate;
pub mod subset;
pub mod thompson;

/// Each exercise's id, with the source of its reference solution.
pub const SOLUTIONS: &[(&str, &str)] = &[
    ("regex-parse", include_str!("regex_parse.rs")),
    ("thompson", include_str!("thompson.rs")),
    ("subset", include_str!("subset.rs")),
    ("minimize", include_str!("minimize.rs")),
];
