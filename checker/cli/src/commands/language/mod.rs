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
#[command(defer = true)]
pub enum Command {
    /// Run a program
    Run(run::Run),
    /// Print a program as it stands after some phase
    Emit(emit::Emit),
    /// Compile a program into a stand-alone executable, linked by the system's cc
    Build(build::Build),
    /// Run the tests in .ks files: each `pub def` without parameters, and the top level
    Test(test::Test),
    /// Define functions and evaluate expressions, one at a time
    Repl(repl::Repl),
    /// Time each engine: compiling, running, and the work at which compiling pays off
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
