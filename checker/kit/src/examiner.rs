//! From a solution to its verdict.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use anyhow::anyhow;
use phasebook_core::runtime::STACK_BYTES;
use phasebook_core::support::on_large_stack;
use phasebook_draw::escape::printable;
use phasebook_exercises::Exercise;
use phasebook_judge::front::llvm::Executed;
use phasebook_judge::marking::{CheckerFault, ExtraCase, Paper};
use phasebook_protocol::Solver;
use rayon::prelude::*;

use crate::{Program, Replay, Solution, Status, Unbuilt, Verdict, Workshop, feedback};

/// Marks any number of solutions, from any number of threads, on the papers of one seed.
pub struct Examiner {
    pub workshop: Workshop,
    /// An instructor's own cases, by exercise.
    pub extra: BTreeMap<String, Vec<ExtraCase>>,
    seed: u64,
    replay: Replay,
    papers: BTreeMap<&'static str, OnceLock<Result<Paper, CheckerFault>>>,
}

impl Examiner {
    pub fn new(workshop: Workshop, seed: u64, replay: Replay) -> Examiner {
        let papers = phasebook_exercises::all().iter().map(|it| (it.id, OnceLock::new())).collect();
        Examiner { workshop, extra: BTreeMap::new(), seed, replay, papers }
    }

    pub fn examine(&self, solution: &Solution) -> Verdict {
        // A thread's stack is given back when it ends. Starting a process takes time in proportion
        // to the memory in use, and a judge may have recursed deeply.
        on_large_stack(|| self.build_and_mark(solution))
    }

    fn build_and_mark(&self, solution: &Solution) -> Verdict {
        let exercise = solution.exercise;
        let built = std::thread::scope(|scope| {
            let building = scope.spawn(|| self.workshop.build(solution));
            // The paper is prepared while the compiler works. Its error comes again below.
            let _ = self.paper(exercise);
            building.join().unwrap_or_else(|_| Err(anyhow!("the checker panicked").into()))
        });
        match built.and_then(|program| Ok(self.mark(exercise, &program)?)) {
            Ok(verdict) => verdict,
            Err(Unbuilt::Unavailable(cause)) => Verdict::not_run(exercise.id, cause),
            Err(Unbuilt::Rejected(errors)) => {
                let errors = if self.workshop.colour { errors } else { printable(&errors) };
                let feedback = feedback::of_build_errors(&errors, &solution.bytes);
                Verdict::unmarked(exercise.id, Status::BuildError, feedback)
            }
        }
    }

    fn mark(&self, exercise: &Exercise, program: &Program) -> anyhow::Result<Verdict> {
        let mut marks =
            self.paper(exercise)?.mark(&mut *self.workshop.sitter(exercise, program)?)?;
        marks.skills.iter_mut().filter_map(|skill| skill.failure.as_mut()).for_each(feedback::tidy);
        let feedback = feedback::of_marks(exercise, &marks, self.replay);
        Ok(Verdict::marked(exercise.id, marks, feedback))
    }

    pub fn paper(&self, exercise: &Exercise) -> Result<&Paper, CheckerFault> {
        let prepare = || {
            let extra = self.extra.get(exercise.id).map_or(&[][..], Vec::as_slice);
            Paper::new(exam(exercise)?, self.seed, extra)
        };
        self.papers[exercise.id].get_or_init(prepare).as_ref().map_err(CheckerFault::clone)
    }
}

pub fn exam(exercise: &Exercise) -> Result<phasebook_judge::Exam, CheckerFault> {
    let id = exercise.id;
    phasebook_judge::exam(id).ok_or_else(|| CheckerFault(format!("`{id}` has no exam")))
}

impl Workshop {
    /// What sits the exam for `program`.
    pub fn sitter(
        &self,
        exercise: &Exercise,
        program: &Program,
    ) -> anyhow::Result<Box<dyn Solver>> {
        Ok(match exercise.id {
            // Its answer is IR, which is as untrusted as its author: a second worker runs that.
            "llvm" => Box::new(Executed::new(program.sitter(), self.llvm_runner()?.sitter())),
            _ => Box::new(program.sitter()),
        })
    }
}

/// Does `work` on each item, on threads with stacks that judges can recurse in. `jobs` is their
/// number, or 0 for one on each processor.
pub fn in_parallel<T: Sync, R: Send>(
    jobs: usize,
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
) -> anyhow::Result<Vec<R>> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(STACK_BYTES).build()?;
    Ok(pool.install(|| items.par_iter().with_max_len(1).map(&work).collect()))
}
