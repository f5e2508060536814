//! The commands on programs of the course language.

mod bench;
mod build;
mod emit;
mod repl;
mod run;
mod terminal;
mod test;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use phasebook_engine::{Compiler, Engine, Failure};

use crate::exit::{Outcome, Status};
use crate::io::{Source, note, use_colour};
use crate::mine::Mine;

#[derive(clap::Subcommand)]
pub enum Command {
    Run(run::Run),
    Emit(emit::Emit),
    Build(build::Build),
    Test(test::Test),
    Repl(repl::Repl),
    Bench(bench::Bench),
}

impl Command {
    pub fn run(self) -> Outcome {
        crate::mine::catch(|| match self {
            Command::Run(command) => command.run(),
            Command::Emit(command) => command.run(),
            Command::Build(command) => command.run(),
            Command::Test(command) => command.run(),
            Command::Repl(command) => command.run(),
            Command::Bench(command) => command.run(),
        })
    }
}

/// Lets clap list, complete and check the names of these engines.
fn engine_among(engines: &[Engine]) -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(engines.iter().map(|engine| engine.name()))
        .try_map(|name| name.parse())
}

/// Moves to the process that `engine` needs. Call it before reading or writing anything.
fn prepare(engine: Engine) -> anyhow::Result<()> {
    if engine == Engine::Llvm { crate::llvm::require() } else { Ok(()) }
}

fn compiler(mine: Option<&Mine>) -> Compiler {
    mine.map_or_else(crate::llvm::compiler, Mine::compiler)
}

/// Shows why `source` could not be compiled, and gives the exit status for that.
fn refuse(failure: &Failure, source: &Source) -> Status {
    note(failure.render(&source.name, &source.text, use_colour(std::io::stderr())));
    if let Failure::Rejected(_) = failure { Status::WrongInput } else { Status::Fault }
}
