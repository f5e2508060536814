//! The course language's lexer and parsers.
