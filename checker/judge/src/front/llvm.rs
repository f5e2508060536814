//! The exam of LLVM code generation. An answer is machine code in waiting, so the judge never
//! touches it: a second confined process runs it, and the judge sees how it behaved.

use phasebook_core::recorder::{Behaviour, record};
use phasebook_pipeline::front::Front;
use phasebook_protocol::task::llvm::Question;
use phasebook_protocol::{Fault, Reply, Solver, Task, decode};

use super::running::{ARITHMETIC, BRANCHES, CALLS, ERRORS, LOOPS, ORDER};
use crate::middle::varied;
use crate::programs::{Sample, compare, shrink};
use crate::{Exam, Mistake, Problem, Skill};

pub(super) const EXAM: Exam = Exam { id: "llvm", skills: SKILLS, pose, shrink };

// Each case is optimised and compiled, which takes milliseconds, so fewer are generated.
const SKILLS: &[Skill] = &[
    Skill { points: 2, generated: 4, ..ARITHMETIC },
    Skill { points: 2, generated: 4, ..BRANCHES },
    Skill { points: 1, generated: 4, ..ORDER },
    Skill { points: 2, generated: 4, ..LOOPS },
    Skill { points: 1, generated: 3, ..CALLS },
    Skill { points: 2, generated: 3, ..ERRORS },
];

/// The runner's answer to a module's text: its behaviour, or why LLVM refuses it.
pub type Execution = Result<Behaviour, String>;

/// The solver that this exam takes: a solution, whose modules are passed to a runner.
pub struct Executed<S, R> {
    solution: S,
    runner: R,
}

impl<S: Solver, R: Solver> Executed<S, R> {
    pub fn new(solution: S, runner: R) -> Self {
        Executed { solution, runner }
    }
}

impl<S: Solver, R: Solver> Solver for Executed<S, R> {
    fn ask(&mut self, question: &str) -> Reply {
        let Reply { answer, printed } = self.solution.ask(question);
        let answer = answer.and_then(|module| {
            decode::<String>(&module)
                .map_err(|why| Fault::Crash(format!("the answer is no text: {why}")))?;
            self.runner.ask(&module).answer.map_err(|fault| match fault {
                Fault::Crash(cause) => Fault::Crash(format!(
                    "the generated code, or LLVM on reading it, died: {cause}"
                )),
                other => other,
            })
        });
        Reply { answer, printed }
    }

    fn foresee(&mut self, question: &str) {
        self.solution.foresee(question);
    }

    fn restart(&mut self) {
        self.solution.restart();
        self.runner.restart();
    }
}

/// The task of an [`Executed`] solver.
struct RunModule;

impl Task for RunModule {
    const ID: &str = "llvm";
    type Phase = dyn Fn(Question) -> Execution;
    type Question = Question;
    type Answer = Execution;

    fn solve(phase: &Self::Phase, question: Question) -> Execution {
        phase(question)
    }
}

fn pose(source: &str) -> Result<Problem, String> {
    let Sample { typed, anf, .. } = varied::sample(source)?;
    // The runner is told no names of variants, so the expected run goes without them too.
    let (expected, _) = record(&[], u64::MAX, |runtime| {
        Front::reference().interp.run(&typed, typed.main(), runtime)
    });
    Ok(Problem::new::<RunModule>(&Question { program: anf }, move |execution| match execution {
        Ok(found) => compare(&expected, &found),
        Err(why) => Err(Mistake::new("LLVM refuses the module").with("its message", why)),
    }))
}
