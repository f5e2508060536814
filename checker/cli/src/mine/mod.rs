//! `--mine`: a student's phases in the pipeline, and the reference for the rest.

mod blame;
mod isolate;

use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use phasebook_core::text::commas;
use phasebook_draw::escape::printable;
use phasebook_engine::{Compiler, Engine};
use phasebook_judge::marking::try_case;
use phasebook_kit::{Kit, Solution, Unbuilt};
use phasebook_protocol::{Fault, Remote, RemoteFault};
use rayon::prelude::*;

pub use blame::quietly;

use crate::commands::current_kit;
use crate::exit::{wrong_call, wrong_input};
use crate::io::note;

#[derive(clap::Args)]
pub struct MineOption {
    /// Inside a kit, use your own phases: those named, or those you have started that lie on the way
    #[arg(long, value_name = "ID,...", num_args = 0..=1, value_delimiter = ',', require_equals = true)]
    mine: Option<Vec<String>>,
}

/// A student's phases, built and running, in the order of the pipeline.
pub struct Mine {
    phases: Vec<(&'static str, Remote)>,
}

/// Makes `--mine lexer,parser` into `--mine=lexer,parser`, but leaves `--mine program.ks` alone.
pub fn attach_ids(args: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let is_ids = |word: &str| {
        word.split(',').any(|id| phasebook_exercises::find(id).is_ok())
            && !std::path::Path::new(word).exists()
    };
    let mut attached: Vec<OsString> = Vec::new();
    for arg in args {
        match attached.last_mut() {
            Some(last) if last == "--mine" && arg.to_str().is_some_and(is_ids) => {
                last.extend(["=".into(), arg])
            }
            _ => attached.push(arg),
        }
    }
    attached
}

impl MineOption {
    pub fn is_given(&self) -> bool {
        self.mine.is_some()
    }

    /// The kit, and those of its solutions that were asked for.
    pub fn solutions(&self) -> anyhow::Result<(Kit, Vec<Solution>)> {
        let kit = current_kit()?;
        let mut solutions = kit.started()?;
        let named = self.named()?;
        if let Some(id) =
            named.iter().find(|&&id| solutions.iter().all(|own| own.exercise.id != id))
        {
            return Err(wrong_call(format!("you have not started `{id}`")));
        }
        solutions.retain(|own| named.is_empty() || named.contains(&own.exercise.id));
        Ok((kit, solutions))
    }

    fn named(&self) -> anyhow::Result<Vec<&'static str>> {
        let find = |name: &String| {
            phasebook_exercises::find(name).map(|exercise| exercise.id).map_err(wrong_call)
        };
        self.mine.iter().flatten().map(find).collect()
    }

    /// The engine that the named exercises imply, if any does.
    pub fn engine(&self) -> Option<Engine> {
        let named = self.named().unwrap_or_default();
        let ends = [("interp", Engine::Tree), ("bytecode", Engine::Vm), ("llvm", Engine::Llvm)];
        ends.into_iter().find(|(id, _)| named.contains(id)).map(|(_, engine)| engine)
    }

    /// The student's phases on the way to `engine`, by whichever route takes more of them.
    pub fn open_for(&self, engine: Engine) -> anyhow::Result<Option<Mine>> {
        self.open_on_best(&[engine.route(true), engine.route(false)])
    }

    /// Builds the student's phases among `route`. `None` without `--mine`.
    pub fn open(&self, route: &[&'static str]) -> anyhow::Result<Option<Mine>> {
        self.open_on_best(&[route.to_vec()])
    }

    pub fn open_on_best(&self, routes: &[Vec<&'static str>]) -> anyhow::Result<Option<Mine>> {
        if !self.is_given() {
            return Ok(None);
        }
        let (kit, solutions) = self.solutions()?;
        let on = |route: &Vec<&str>| -> Vec<&Solution> {
            route
                .iter()
                .filter_map(|&id| solutions.iter().find(|own| own.exercise.id == id))
                .collect()
        };
        let mut used = routes.iter().map(on).max_by_key(Vec::len).unwrap_or_default();
        // The PEG takes the place of both the lexer and the parser, so it is used only without them.
        if used.iter().any(|own| ["lexer", "parser"].contains(&own.exercise.id)) {
            used.retain(|own| own.exercise.id != "peg");
        }
        let ids: Vec<_> = used.iter().map(|own| own.exercise.id).collect();
        if let Some(id) = self.named()?.into_iter().find(|id| !ids.contains(id)) {
            return Err(wrong_call(if routes.iter().any(|route| route.contains(&id)) {
                format!("this command cannot use `{id}` together with {}", commas(&ids))
            } else {
                format!(
                    "this command does not use `{id}`, but: {}",
                    commas(&routes[routes.len() - 1])
                )
            }));
        } else if ids.is_empty() {
            return Err(wrong_call(format!(
                "you have started none of the phases that this takes: {}",
                commas(&routes[routes.len() - 1])
            )));
        }
        note(format!("Using your {}.", commas(&ids)));
        let build = |own: &&Solution| {
            let worker = kit.solver(own).map_err(|unbuilt| unbuilt_error(own, unbuilt))?;
            Ok((own.exercise.id, Remote(Arc::new(Mutex::new(worker)))))
        };
        Ok(Some(Mine { phases: used.par_iter().map(build).collect::<anyhow::Result<_>>()? }))
    }
}

pub fn unbuilt_error(solution: &Solution, unbuilt: Unbuilt) -> anyhow::Error {
    match unbuilt {
        Unbuilt::Rejected(_) => wrong_input(format!("your `{}`: {unbuilt}", solution.exercise.id)),
        Unbuilt::Unavailable(cause) => cause,
    }
}

impl Mine {
    pub fn compiler(&self) -> Compiler {
        self.compiler_with_first(self.phases.len())
    }

    fn compiler_with_first(&self, count: usize) -> Compiler {
        let mut compiler = crate::llvm::compiler();
        self.phases[..count].iter().for_each(|(id, remote)| compiler.substitute(id, remote));
        compiler
    }

    /// Puts `case` to each phase's own judge, and names the first that gets it wrong.
    pub fn judge(&self, case: &str) -> anyhow::Result<()> {
        for (id, remote) in &self.phases {
            if let Some(account) = judge_one(id, remote, case)? {
                return Err(wrong_input(format!(
                    "your `{id}` is the first phase that goes wrong{account}"
                )));
            }
        }
        Ok(())
    }
}

/// The judge's account of what a phase does wrong on `case`, if it takes such a case.
fn judge_one(id: &str, remote: &Remote, case: &str) -> anyhow::Result<Option<String>> {
    // That exam needs a second process.
    let exam = phasebook_judge::exam(id).filter(|_| id != "llvm");
    let Some(problem) = exam.and_then(|exam| (exam.pose)(case).ok()) else { return Ok(None) };
    let mut solver = remote.0.lock().expect("asking does not panic");
    Ok(try_case(&mut *solver, case, &problem).map_err(|fault| anyhow::anyhow!(fault.0))?.map(
        |failure| {
            let details = failure.mistake.details.iter().map(|(label, text)| {
                let lines: Vec<_> = text.lines().take(20).collect();
                format!("{label}:\n    {}\n", lines.join("\n    "))
            });
            let advice = format!("`phasebook check {id}` looks for a smaller example.");
            printable(&format!(
                ": {}\n{}{advice}",
                failure.mistake.summary,
                details.collect::<String>()
            ))
        },
    ))
}

/// Runs work that uses a student's phases, and turns a crash of one into an error that names it.
pub fn catch<T>(work: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        match payload.downcast::<RemoteFault>() {
            Ok(remote) => match remote.fault {
                Fault::Checker(cause) => Err(anyhow::anyhow!(cause)),
                fault => Err(wrong_input(printable(&format!(
                    "your `{}` gave no answer: {fault}",
                    remote.exercise
                )))),
            },
            Err(other) => std::panic::resume_unwind(other),
        }
    })
}
