use std::path::PathBuf;

use phasebook_core::runtime::Runtime;
use phasebook_engine::{Engine, Loaded};

use super::terminal::Terminal;
use super::{compiler, engine_among, prepare, refuse};
use crate::exit::{Outcome, Status};
use crate::io::{Source, note};
use crate::mine::MineOption;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  phasebook run fib.ks\n  echo '6 * 7' | phasebook run - --engine tree"
)]
pub struct Run {
    /// The program, or - for standard input
    file: PathBuf,
    /// [default: x86, or vm on another processor]
    #[arg(long, short, ignore_case = true, value_parser = engine_among(&Engine::ALL))]
    engine: Option<Engine>,
    /// Do not show the value of each top-level expression
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    mine: MineOption,
}

impl Run {
    pub fn run(self) -> Outcome {
        let engine = self.engine.or(self.mine.engine()).unwrap_or_default();
        prepare(engine)?;
        let source = Source::read(&self.file)?;
        let mine = self.mine.open_for(engine)?;
        if let Some(mine) = &mine {
            mine.vet(engine, Some(&source.text), &|compiler| compiler.compile(&source.text))?;
        }
        let compiler = compiler(mine.as_ref());
        let mut terminal = Terminal::new(self.quiet);
        let run = |loaded: &Loaded| {
            loaded.call(
                loaded.program.main(),
                &mut Runtime::new(&mut terminal, &loaded.program.variants),
            )
        };
        let end =
            compiler.compile(&source.text).and_then(|program| compiler.load(engine, &program, run));
        terminal.close()?;
        Ok(match end {
            Ok(Ok(())) => Status::Success,
            Ok(Err(trap)) => {
                note(trap.report(&source.name));
                Status::WrongInput
            }
            Err(failure) => refuse(&failure, &source),
        })
    }
}
