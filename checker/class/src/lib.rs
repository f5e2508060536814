//! Grades a class: an LMS download in, importable grades out.
//!
//! `intake` finds each student's files, the [`Grader`] marks them, and the [`Gradebook`] keeps the
//! marks as they come. Everything that people read is published from the gradebook alone, so a
//! resumed run, an adjusted one and merged shards all end the same way as a plain one.

mod adjustment;
mod course;
mod directory;
pub mod export;
mod gradebook;
mod grader;
mod intake;
mod lateness;
mod merge;
mod names;
mod outcome;
mod problem;
mod publish;
mod run;
mod sheet;

pub use adjustment::Adjustment;
pub use course::Assignment;
pub use gradebook::{Gradebook, Shard};
pub use grader::Grader;
pub use merge::merge;
pub use outcome::Points;
pub use publish::{Published, Row};
pub use run::Grading;
pub use sheet::SheetFile;
