//! From a solution to its verdict.

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::anyhow;
use phasebook_core::runtime::STACK_BYTES;
use phasebook_core::support::on_large_stack;
use phasebook_draw::escape::printable;
use phasebook_exercises::Exercise;
use phasebook_judge::front::llvm::Executed;
use phasebook_judge::marking::{CheckerFault, ExtraCase, Marks, Paper};
use phasebook_protocol::Solver;
use rayon::prelude::*;

use crate::{Program, Replay, Solution, Status, Unbuilt, Verdict, Workshop, feedback};

type Sitter = Box<dyn Solver + Send>;

/// Marks any number of solutions, from any number of threads, on the papers of one seed.
pub struct Examiner {
    pub workshop: Workshop,
    /// An instructor's own cases, by exercise.
    pub extra: BTreeMap<String, Vec<ExtraCase>>,
    /// How many processes share the skills of one exam. More than one helps only on idle cores.
    pub sitters: usize,
    seed: u64,
    replay: Replay,
    papers: BTreeMap<&'static str, OnceLock<Result<Paper, CheckerFault>>>,
}

impl Examiner {
    pub fn new(workshop: Workshop, seed: u64, replay: Replay) -> Examiner {
        let papers = phasebook_exercises::all().iter().map(|it| (it.id, OnceLock::new())).collect();
        Examiner { workshop, extra: BTreeMap::new(), sitters: 1, seed, replay, papers }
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
        let sitters = self.workshop.sitters(exercise, program, self.sitters)?;
        let mut marks = sit_together(self.paper(exercise)?, sitters)?;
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

/// Whichever sitter is free takes the next skill.
fn sit_together(paper: &Paper, mut sitters: Vec<Sitter>) -> Result<Marks, CheckerFault> {
    let next = AtomicUsize::new(0);
    let sit = |sitter: &mut Sitter| {
        let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        paper.mark_skills(places.take_while(|&it| it < paper.exam.skills.len()), &mut **sitter)
    };
    let (first, others) = sitters.split_first_mut().expect("someone sits the exam");
    let skills = std::thread::scope(|scope| {
        let start = |other| scope.spawn(move || on_large_stack(|| sit(other)));
        let others: Vec<_> = others.iter_mut().map(start).collect();
        let mut skills = sit(first)?;
        for other in others {
            skills.extend(other.join().expect("a judge's panic is caught")?);
        }
        Ok(skills)
    })?;
    paper.shrink(Marks { skills: skills.into_values().collect() }, &mut **first)
}

pub fn exam(exercise: &Exercise) -> Result<phasebook_judge::Exam, CheckerFault> {
    let id = exercise.id;
    phasebook_judge::exam(id).ok_or_else(|| CheckerFault(format!("`{id}` has no exam")))
}

impl Workshop {
    /// So many solvers to sit one exam for `program`.
    pub fn sitters(
        &self,
        exercise: &Exercise,
        program: &Program,
        count: usize,
    ) -> anyhow::Result<Vec<Sitter>> {
        // An answer of `llvm` is IR, which is as untrusted as its author: a second worker runs that.
        let runner = (exercise.id == "llvm").then(|| self.llvm_runner()).transpose()?;
        let (solution, runner) = (program.sitter(), runner.as_ref().map(Program::sitter));
        let sitter = || match &runner {
            Some(runner) => Box::new(Executed::new(solution.colleague(), runner.colleague())),
            None => Box::new(solution.colleague()) as Sitter,
        };
        Ok(std::iter::repeat_with(sitter).take(count).collect())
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
