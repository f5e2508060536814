//! The read-evaluate-print loop: reading lines, and gathering them into inputs.

mod evaluator;

use std::io::{BufRead, IsTerminal};
use std::path::PathBuf;

use phasebook_engine::Engine;
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use super::{engine_among, prepare};
use crate::exit::{Outcome, Status};
use crate::io::print;
use crate::mine::MineOption;
use evaluator::{Evaluator, Next};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  printf 'def f(x) x * 2\\nf(21)\\n' | phasebook repl")]
pub struct Repl {
    /// Programs to load first
    files: Vec<PathBuf>,
    /// [default: x86, or vm on another processor]
    #[arg(long, short, ignore_case = true, value_parser = engine_among(&Engine::ALL))]
    engine: Option<Engine>,
    #[command(flatten)]
    mine: MineOption,
}

impl Repl {
    pub fn run(self) -> Outcome {
        let engine = self.engine.or(self.mine.engine()).unwrap_or_default();
        prepare(engine)?;
        // `:llvm` may be asked for at any time.
        crate::llvm::prefer()?;
        let is_typed = std::io::stdin().is_terminal();
        let mut evaluator = Evaluator::new(engine, self.mine.open_for(engine)?, is_typed);
        for file in &self.files {
            evaluator.load(file)?;
        }
        if is_typed {
            converse(&mut evaluator)?;
            return Ok(Status::Success);
        }
        read_piped(&mut evaluator)?;
        Ok(Status::success_if(!evaluator.has_failed))
    }
}

fn converse(evaluator: &mut Evaluator) -> anyhow::Result<()> {
    let history = phasebook_kit::cache_folder().ok().map(|folder| folder.join("repl-history"));
    let mut editor =
        DefaultEditor::with_config(rustyline::Config::builder().max_history_size(1_000)?.build())?;
    // After the editor is made, since that installs a handler of its own.
    let interrupt = evaluator.interrupt.clone();
    ctrlc::set_handler(move || interrupt.request())?;
    // There is none before the first session, and losing it is no reason to stop.
    _ = history.as_ref().map(|history| editor.load_history(history));
    print("Phasebook. Type :help for help, and Ctrl-D to leave.\n")?;

    let mut pending = String::new();
    loop {
        let line = match editor.readline(if pending.is_empty() { "ks> " } else { "... " }) {
            Ok(line) => line,
            Err(ReadlineError::Interrupted) => {
                pending.clear();
                continue;
            }
            Err(ReadlineError::Eof) => return Ok(()),
            Err(error) => return Err(error.into()),
        };
        // An empty line gives up waiting, and shows what is missing.
        let may_continue = !line.trim().is_empty();
        pending += &line;
        match evaluator.feed(&pending, may_continue)? {
            Next::Quit => return Ok(()),
            Next::MoreOfThis => pending.push('\n'),
            Next::NewInput => {
                editor.add_history_entry(std::mem::take(&mut pending).trim_end())?;
                if let Some(history) = &history {
                    _ = history.parent().map(std::fs::create_dir_all);
                    _ = editor.append_history(history);
                }
            }
        }
    }
}

fn read_piped(evaluator: &mut Evaluator) -> anyhow::Result<()> {
    let mut pending = String::new();
    for line in std::io::stdin().lock().split(b'\n') {
        pending += &encoding_rs::UTF_8.decode(&line?).0;
        match evaluator.feed(&pending, true)? {
            Next::Quit => return Ok(()),
            Next::MoreOfThis => pending.push('\n'),
            Next::NewInput => pending.clear(),
        }
    }
    if !pending.is_empty() {
        evaluator.feed(pending.trim_end(), false)?;
    }
    Ok(())
}
