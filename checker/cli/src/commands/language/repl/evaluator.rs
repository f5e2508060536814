//! What the loop does with one whole input.

use std::path::Path;
use std::time::Instant;

use phasebook_core::front::Attributed;
use phasebook_core::front::ast::{ExprId, Program, Prototype};
use phasebook_core::text::commas;
use phasebook_engine::session::{Compiled, Session};
use phasebook_engine::stage::Stage;
use phasebook_engine::{Compiler, Engine, Failure, Interrupt, Loaded};

use crate::commands::language::bench::duration_text;
use crate::commands::language::compiler;
use crate::commands::language::terminal::Terminal;
use crate::io::{Source, note, print, use_colour};
use crate::mine::{Mine, catch};

const HELP: &str = "\
Type definitions and expressions. An unfinished one goes on to the next line.
A new definition replaces the old. Ctrl-C stops a program, and keeps the definitions.

  :type X      the type of an expression, or the signature of a function
  :tokens X    :ast X    :typed X    :anf X    :ssa X    :opt X    :bytecode X    :asm X    :llvm X
               an expression, a definition or a function's name, after that phase
  :engine E    run on tree, vm, x86 or llvm
  :time X      evaluate X, and say how long it took; alone, do so for every input
  :load FILE   read a program
  :help        :quit
";

/// What errors call the lines that were typed.
const TYPED: &str = "<repl>";

pub enum Next {
    NewInput,
    MoreOfThis,
    Quit,
}

pub struct Evaluator {
    pub interrupt: Interrupt,
    pub has_failed: bool,
    session: Session,
    compiler: Compiler,
    mine: Option<Mine>,
    engine: Engine,
    is_timing: bool,
    /// Whether a person is typing, and wants each definition confirmed.
    is_typed: bool,
}

impl Evaluator {
    pub fn new(engine: Engine, mine: Option<Mine>, is_typed: bool) -> Evaluator {
        let (compiler, interrupt, session) =
            (compiler(mine.as_ref()), Interrupt::default(), Session::default());
        Evaluator {
            interrupt,
            has_failed: false,
            session,
            compiler,
            mine,
            engine,
            is_timing: false,
            is_typed,
        }
    }

    /// Only a failure to write is an error. Any other is shown, and the loop goes on.
    pub fn feed(&mut self, input: &str, may_continue: bool) -> anyhow::Result<Next> {
        let outcome = catch(|| match input.trim().strip_prefix(':') {
            Some(command) => self.command(command),
            None => self.evaluate(TYPED, input, may_continue, self.is_timing),
        });
        outcome.or_else(|error| {
            if error.is::<std::io::Error>() {
                Err(error)
            } else {
                Ok(self.fail(format!("error: {error:#}")))
            }
        })
    }

    pub fn load(&mut self, file: &Path) -> anyhow::Result<Next> {
        let Source { name, text } = Source::read(file)?;
        self.evaluate(&name, &text, false, self.is_timing)
    }

    fn command(&mut self, line: &str) -> anyhow::Result<Next> {
        let (word, rest) = line
            .split_once(char::is_whitespace)
            .map_or((line, ""), |(word, rest)| (word, rest.trim()));
        match (word, rest) {
            ("quit" | "q" | "exit", _) => return Ok(Next::Quit),
            ("help" | "h" | "?", _) => print(HELP)?,
            ("engine", "") => print(format!("The engine is {}.\n", self.engine))?,
            ("engine", name) => self.choose_engine(name.parse().map_err(anyhow::Error::msg)?)?,
            ("time", "") => {
                self.is_timing = !self.is_timing;
                print(if self.is_timing { "Timing is on.\n" } else { "Timing is off.\n" })?;
            }
            ("time", input) => return self.evaluate(TYPED, input, true, true),
            _ if word != "load" && word != "type" && word.parse::<Stage>().is_err() => {
                anyhow::bail!("there is no command `:{word}`; `:help` lists them")
            }
            (_, "") => anyhow::bail!("`:{word}` needs something after it; see `:help`"),
            ("load", file) => return self.load(file.trim_matches(['"', '\'']).as_ref()),
            (stage, input) => return self.inspect(stage.parse().ok(), input),
        }
        Ok(Next::NewInput)
    }

    fn choose_engine(&mut self, engine: Engine) -> anyhow::Result<()> {
        anyhow::ensure!(
            self.mine.is_none() || engine == self.engine,
            "with --mine, choose the engine at the start, by --engine"
        );
        anyhow::ensure!(
            self.compiler.engines().contains(&engine),
            "the engine `{engine}` is not available; `phasebook doctor` says why"
        );
        self.engine = engine;
        Ok(print(format!("The engine is {engine}.\n"))?)
    }

    fn evaluate(
        &mut self,
        name: &str,
        input: &str,
        may_continue: bool,
        is_timed: bool,
    ) -> anyhow::Result<Next> {
        let (session, start) = (self.session.with(name, input), Instant::now());
        if let Some(mine) = &self.mine {
            let is_unfinished = session
                .compile(&Compiler::new(None), &[])
                .is_err_and(|failure| session.is_unfinished(&failure));
            if is_unfinished && may_continue {
                return Ok(Next::MoreOfThis);
            }
            mine.vet(self.engine, None, &|compiler| Ok(session.compile(compiler, &[])?.program))?;
        }
        let Compiled { program, defined, declares_anything, .. } =
            match session.compile(&self.compiler, &[]) {
                Ok(compiled) => compiled,
                Err(failure) if may_continue && session.is_unfinished(&failure) => {
                    return Ok(Next::MoreOfThis);
                }
                Err(failure) => return Ok(self.refuse(&session, &failure)),
            };
        if declares_anything {
            self.session = session.clone();
        }
        if self.is_typed && !defined.is_empty() {
            print(format!("Defined {}.\n", commas(defined)))?;
        }

        let mut terminal = Terminal::new(false);
        self.interrupt.clear();
        let run = |loaded: &Loaded| {
            (
                start.elapsed(),
                loaded.call_until(program.main(), &mut terminal, &self.interrupt),
                start.elapsed(),
            )
        };
        let result = self.compiler.load(self.engine, &program, run);
        terminal.finish_line();
        terminal.close()?;
        match result {
            Err(failure) => Ok(self.refuse(&session, &failure)),
            Ok((_, Err(trap), _)) => Ok(self.fail(session.report(&trap))),
            Ok((compiled, Ok(()), ran)) => {
                if is_timed {
                    let [compiling, running] =
                        [compiled, ran - compiled].map(|time| duration_text(time.as_secs_f64()));
                    print(format!("{}: compiled in {compiling}, ran in {running}\n", self.engine))?;
                }
                Ok(Next::NewInput)
            }
        }
    }

    /// Shows `input` at `stage`, or its type. Nothing is run or remembered.
    fn inspect(&mut self, stage: Option<Stage>, input: &str) -> anyhow::Result<Next> {
        let (session, functions) = self.session.about(&self.compiler, TYPED, input);
        let shown = match stage {
            Some(Stage::Tokens) => {
                let tokens = self.compiler.show(input, Stage::Tokens);
                Ok(tokens.map_err(|failure| anyhow::anyhow!("{failure}"))?)
            }
            Some(Stage::Ast) => {
                session.parse(&self.compiler).map(|program| only(program, &functions).to_string())
            }
            _ => session.compile(&self.compiler, &functions).and_then(
                |Compiled { tree, program, .. }| {
                    let tree = Attributed { program: only(tree.program, &functions), ..tree };
                    stage.map_or_else(
                        || Ok(types(&tree)),
                        |stage| self.compiler.show_analysed(&tree, &program, stage),
                    )
                },
            ),
        };
        match shown {
            Ok(text) => Ok(print(text).map(|()| Next::NewInput)?),
            Err(failure) => Ok(self.refuse(&session, &failure)),
        }
    }

    fn refuse(&mut self, session: &Session, failure: &Failure) -> Next {
        self.fail(session.render(failure, use_colour(std::io::stderr())))
    }

    fn fail(&mut self, message: String) -> Next {
        note(message);
        self.has_failed = true;
        Next::NewInput
    }
}

/// Leaves out the functions that were not asked about.
fn only(mut program: Program, names: &[String]) -> Program {
    let mut functions = std::mem::take(&mut program.functions);
    program.functions = functions
        .drain()
        .filter(|own| names.contains(&program.spell(own.prototype.name)))
        .collect();
    program.externs.clear();
    program
}

/// The signature of each function, and the type of each top-level expression.
fn types(Attributed { program, bindings, types }: &Attributed) -> String {
    let signature = |prototype: &Prototype| {
        let params = prototype.params.iter().map(|&param| {
            format!(
                "{}: {}",
                program.names[program.variables[param].name.symbol],
                types.variables[param].name(program)
            )
        });
        format!(
            "{}({}) -> {}\n",
            program.spell(prototype.name),
            commas(params),
            bindings.declared(prototype.result).name(program)
        )
    };
    let type_of = |&id: &ExprId| format!("{}\n", types.exprs[id].name(program));
    program
        .functions
        .values()
        .map(|function| signature(&function.prototype))
        .chain(program.top_level.iter().map(type_of))
        .collect()
}
