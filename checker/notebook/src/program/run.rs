//! Running a program or its tests, within counted limits.

use phasebook_core::front::typed::Program;
use phasebook_core::machine::emulator::emulate;
use phasebook_core::prim::FunctionId;
use phasebook_core::recorder::{Behaviour, End};
use phasebook_core::runtime::{Host, Runtime, Trap};
use phasebook_draw::table::Table;
use phasebook_engine::{Compiler, Engine, Failure};

use super::FILE;
use crate::{Shown, html};

const MAX_STEPS: u64 = 20_000_000;
const MAX_OUTPUT_BYTES: usize = 64 << 10;

/// A browser gives WebAssembly a small call stack, and no way to ask how small.
const BROWSER_STACK_BYTES: usize = 96 << 10;

/// What the top level does.
pub fn behaviour(
    compiler: &Compiler,
    program: &Program,
    engine: Engine,
) -> Result<Behaviour, String> {
    let mut ends = run(compiler, program, engine, &[program.main()], false)?;
    let (Log { output, .. }, end) = ends.remove(0);
    Ok(Behaviour { output, end })
}

/// A run-time error is an error of the cell, and follows what was printed before it.
pub fn output(behaviour: &Behaviour) -> Shown {
    let printed = String::from_utf8_lossy(&behaviour.output);
    let Err(trap) = &behaviour.end else {
        return Ok(if printed.is_empty() {
            html::note("It prints nothing.")
        } else {
            html::code(printed)
        });
    };
    let lines: Vec<&str> = printed.lines().collect();
    let shown = match lines.len() {
        ..=40 => lines,
        count => [&lines[..20], &["..."], &lines[count - 5..]].concat(),
    };
    Err(shown.iter().map(|line| format!("{line}\n")).collect::<String>() + &describe(trap))
}

/// Runs each `pub def` without parameters. A failed assertion does not stop its test.
pub fn tests(compiler: &Compiler, program: &Program, engine: Engine) -> Shown {
    let is_test = |&id: &FunctionId| program.functions[id].is_entry && id != program.main();
    let tests: Vec<_> = program.functions.ids().filter(is_test).collect();
    if tests.is_empty() {
        return Ok(html::note("There are no tests. A test is a `pub def` without parameters."));
    }
    let mut table = Table::new(["test", "result"]);
    for (&id, (log, end)) in tests.iter().zip(run(compiler, program, engine, &tests, true)?) {
        let problems: Vec<_> = log
            .failures
            .into_iter()
            .flatten()
            .chain(end.err())
            .map(|trap| describe(&trap))
            .collect();
        table.marked.extend((!problems.is_empty()).then_some((table.rows.len(), 1)));
        table.row([
            &program.functions[id].name,
            &if problems.is_empty() { "passed".into() } else { problems.join("\n") },
        ]);
    }
    Ok(table.html())
}

fn describe(trap: &Trap) -> String {
    match trap {
        Trap::OutOfSteps => {
            "error: the program was stopped, as it takes more steps than a cell allows".into()
        }
        Trap::OutputRefused => {
            "error: the program was stopped, as it prints more than a cell can show".into()
        }
        trap => trap.report(FILE),
    }
}

/// Where the processor cannot run x86-64 code, the emulator does.
fn run(
    compiler: &Compiler,
    program: &Program,
    engine: Engine,
    entries: &[FunctionId],
    are_tests: bool,
) -> Result<Vec<(Log, End)>, String> {
    let run_each = |call: &dyn Fn(FunctionId, &mut Runtime) -> Result<End, Failure>| {
        let run_one = |&entry| {
            let mut log = Log {
                output: Vec::new(),
                steps_left: MAX_STEPS,
                failures: are_tests.then(Vec::new),
            };
            let runtime = Runtime::new(&mut log, &program.variants);
            let end = call(
                entry,
                &mut if cfg!(target_arch = "wasm32") {
                    runtime.with_stack(BROWSER_STACK_BYTES)
                } else {
                    runtime
                },
            )?;
            Ok((log, end))
        };
        entries.iter().map(run_one).collect()
    };
    let ends = if engine == Engine::X86 && !compiler.engines().contains(&engine) {
        compiler.machine_code(program).and_then(|code| {
            run_each(&|entry, runtime| {
                emulate(&code, entry, runtime)
                    .map(|(end, _)| end)
                    .map_err(|violation| Failure::Broken(violation.to_string()))
            })
        })
    } else {
        compiler
            .load(engine, program, |loaded| {
                run_each(&|entry, runtime| Ok(loaded.call(entry, runtime)))
            })
            .flatten()
    };
    ends.map_err(|failure| failure.render(FILE, "", false))
}

struct Log {
    output: Vec<u8>,
    steps_left: u64,
    /// `None` outside a test, where a failed assertion ends the run.
    failures: Option<Vec<Trap>>,
}

impl Host for Log {
    fn print(&mut self, bytes: &[u8]) -> End {
        self.output.extend(bytes);
        if self.output.len() > MAX_OUTPUT_BYTES { Err(Trap::OutputRefused) } else { Ok(()) }
    }

    fn assertion_failed(&mut self, failure: Trap) -> End {
        const MAX_FAILURES: usize = 20;
        match &mut self.failures {
            Some(failures) if failures.len() < MAX_FAILURES => failures.push(failure),
            _ => return Err(failure),
        }
        Ok(())
    }

    fn grant_steps(&mut self) -> Result<u64, Trap> {
        Some(std::mem::take(&mut self.steps_left))
            .filter(|&steps| steps > 0)
            .ok_or(Trap::OutOfSteps)
    }
}
