use std::path::{Path, PathBuf};

use phasebook_core::front::typed;
use phasebook_engine::{Compiler, Engine};
use phasebook_link::{Executable, LinkError};

use super::{engine_among, prepare, refuse};
use crate::exit::{Outcome, Status, wrong_call};
use crate::io::Source;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  phasebook build fib.ks -o fib && ./fib")]
pub struct Build {
    /// The program, or - for standard input
    file: PathBuf,
    /// The executable to write
    #[arg(long, short)]
    out: PathBuf,
    /// [default: x86, or llvm on another processor]
    #[arg(long, short, ignore_case = true, value_parser = engine_among(&[Engine::X86, Engine::Llvm]))]
    engine: Option<Engine>,
    /// The executable does not show the value of each top-level expression
    #[arg(long, short)]
    quiet: bool,
}

impl Build {
    pub fn run(self) -> Outcome {
        let engine = self.engine.unwrap_or(if Engine::default() == Engine::X86 {
            Engine::X86
        } else {
            Engine::Llvm
        });
        prepare(engine)?;
        let source = Source::read(&self.file)?;
        let is_source = self
            .out
            .canonicalize()
            .is_ok_and(|out| self.file.canonicalize().is_ok_and(|file| file == out));
        if is_source || self.out.extension().is_some_and(|extension| extension == "ks") {
            return Err(wrong_call(format!(
                "{} names a program's source; choose another name for the executable",
                self.out.display()
            )));
        }
        let compiler = crate::llvm::compiler();
        match compiler.compile(&source.text) {
            Ok(program) => link(&compiler, engine, &program, &source.name, self.quiet, &self.out)
                .map(|()| Status::Success),
            Err(failure) => Ok(refuse(&failure, &source)),
        }
    }
}

pub fn link(
    compiler: &Compiler,
    engine: Engine,
    program: &typed::Program,
    file: &str,
    quiet: bool,
    out: &Path,
) -> anyhow::Result<()> {
    anyhow::ensure!(
        compiler.engines().contains(&engine),
        "the engine `{engine}` is unavailable on this platform"
    );
    let (object, entry) = compiler.object_file(engine, program)?;
    let executable =
        Executable { object: &object, entry: &entry, file, variants: &program.variants, quiet };
    executable.link(out).map_err(|error| {
        if let LinkError::Output(..) = error { wrong_call(error) } else { error.into() }
    })
}
