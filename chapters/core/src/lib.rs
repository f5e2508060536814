//! The phase traits of the course, and the data that crosses them.
//!
//! Each exercise is one small trait: plain data in, plain data out. Find your exercise's trait,
//! and follow the types in its signature.
//!
//! | module | holds |
//! |---|---|
//! | [`theory`] | regular expressions, automata, scanners, grammars, parse tables |
//! | [`front`] | tokens, the syntax tree, names, types, the typed tree |
//! | [`anf`] | A-normal form |
//! | [`middle`] | SSA form, the optimisations, bytecode |
//! | [`machine`] | x86-64 instructions |
//! | [`prim`], [`runtime`] | what every engine shares: operators, values, output, run-time errors |
//! | [`support`] | tools that are no exercise: id tables, bit sets, graph analyses |
//!
//! Every representation prints with `{}`, so `println!("{program}")` shows what you were given.

pub mod anf;
pub mod front;
pub mod machine;
pub mod middle;
pub mod prim;
pub mod recorder;
pub mod runtime;
pub mod support;
pub mod text;
pub mod theory;

/// This crate's own source, which every kit receives a copy of.
#[cfg(feature = "sources")]
pub static SOURCES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");
