//! The course language's lexer and its two parsers: recursive descent by hand, and a PEG for pest.

mod lexer;
mod one_pass;
mod parser;
pub mod peg;
mod two_threads;

pub use lexer::Lexer;
pub use one_pass::OnePass;
pub use parser::Parser;
pub use peg::Peg;
pub use two_threads::TwoThreads;

/// Each exercise's reference solution.
pub const SOLUTIONS: &[(&str, &str)] = &[
    ("lexer", include_str!("lexer.rs")),
    ("parser", include_str!("parser.rs")),
    ("peg", include_str!("peg.pest")),
];
