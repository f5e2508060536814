//! Maintainers' tasks. `./x` finds LLVM, then hands over to this program.

mod book;
mod conformance;
mod course;
mod project;
mod workspace;

use std::path::PathBuf;

use clap::Parser;

#[derive(Parser)]
#[command(name = "./x", bin_name = "./x")]
enum Task {
    #[command(flatten)]
    Project(project::Task),
    /// Build target/release/phasebook, with LLVM
    Build,
    /// Check the product against a folder of outside test files
    Conformance { folder: PathBuf },
    #[command(flatten)]
    Book(book::Task),
    #[command(flatten)]
    Course(course::Task),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Project(task) => task.run(),
        Task::Build => workspace::build().map(drop),
        Task::Conformance { folder } => conformance::check(&folder),
        Task::Book(task) => task.run(),
        Task::Course(task) => task.run(),
    }
}
