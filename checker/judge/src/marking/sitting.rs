//! One solver sitting one paper.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use phasebook_protocol::{Fault, Reply, Solver};

use super::{CheckerFault, Failure, FailureKind, Marks, Paper, SkillMark};
use crate::{Exam, Mistake, Problem, Skill};

/// What shrinking one failure may spend. Trying a candidate costs 1.
const SHRINKING_FUEL: usize = 300;

/// What a candidate costs if it kills the solver, which takes far longer than answering.
const FUEL_PER_DEATH: usize = 60;

impl Paper {
    /// Marks `solver`, and shrinks each failure to a small case.
    pub fn mark(&self, solver: &mut dyn Solver) -> Result<Marks, CheckerFault> {
        let marks = self.mark_without_shrinking(solver)?;
        self.shrink(marks, solver)
    }

    /// The same points as [`Paper::mark`] gives, for when nobody will read the failures.
    pub fn mark_without_shrinking(&self, solver: &mut dyn Solver) -> Result<Marks, CheckerFault> {
        let skills = self.mark_skills(0..self.sections.len(), solver)?;
        Ok(Marks { skills: skills.into_values().collect() })
    }

    /// Marks some of the skills, by their places in the exam.
    pub fn mark_skills(
        &self,
        places: impl Iterator<Item = usize>,
        solver: &mut dyn Solver,
    ) -> Result<BTreeMap<usize, SkillMark>, CheckerFault> {
        let mut sitting = Sitting { solver, is_fresh: false };
        sitting.refresh();
        let mark = |place: usize| {
            let Skill { name, points, .. } = self.exam.skills[place];
            let failure = sitting.first_failure(&self.sections[place])?;
            Ok((place, SkillMark { name: name.to_owned(), points, failure }))
        };
        places.map(mark).collect()
    }

    /// Shrinking comes after all the marking, so that the time it takes cannot cost a mark.
    pub fn shrink(&self, mut marks: Marks, solver: &mut dyn Solver) -> Result<Marks, CheckerFault> {
        let mut sitting = Sitting { solver, is_fresh: false };
        for failure in marks.skills.iter_mut().filter_map(|skill| skill.failure.as_mut()) {
            sitting.shrink(&self.exam, failure)?;
        }
        Ok(marks)
    }

    /// The first failure that would cost `solver` a mark.
    pub fn find_failure(&self, solver: &mut dyn Solver) -> Result<Option<Failure>, CheckerFault> {
        let mut sitting = Sitting { solver, is_fresh: false };
        sitting.refresh();
        let mut sections = self.sections.iter();
        sections.find_map(|problems| sitting.first_failure(problems).transpose()).transpose()
    }
}

/// Puts one problem to `solver`. Returns how it failed, if it did.
pub fn try_case(
    solver: &mut dyn Solver,
    case: &str,
    problem: &Problem,
) -> Result<Option<Failure>, CheckerFault> {
    judge_reply(case, problem, solver.ask(&problem.question))
}

fn judge_reply(
    case: &str,
    problem: &Problem,
    reply: Reply,
) -> Result<Option<Failure>, CheckerFault> {
    let (kind, mistake) = match reply.answer {
        Ok(answer) => match catch_unwind(AssertUnwindSafe(|| problem.judge(&answer))) {
            Ok(Ok(())) => return Ok(None),
            Ok(Err(mistake)) => (FailureKind::WrongAnswer, mistake),
            Err(_) => return Err(CheckerFault(format!("the judge panicked on the case\n{case}"))),
        },
        Err(fault) => (kind_of(&fault)?, Mistake::new(fault.to_string())),
    };
    Ok(Some(Failure { case: case.to_owned(), kind, mistake, printed: reply.printed }))
}

fn kind_of(fault: &Fault) -> Result<FailureKind, CheckerFault> {
    Ok(match fault {
        Fault::Panic(_) => FailureKind::Panic,
        Fault::Crash(_) => FailureKind::Crash,
        Fault::TimeLimit => FailureKind::TimeLimit,
        Fault::MemoryLimit => FailureKind::MemoryLimit,
        Fault::OutputLimit => FailureKind::OutputLimit,
        Fault::Checker(cause) => return Err(CheckerFault(cause.clone())),
    })
}

struct Sitting<'a> {
    solver: &'a mut dyn Solver,
    /// Whether the solver has been asked nothing since it was restarted.
    is_fresh: bool,
}

impl Sitting<'_> {
    /// A failure counts only in a fresh solver, where the student can replay it.
    fn first_failure(
        &mut self,
        problems: &[(String, Problem)],
    ) -> Result<Option<Failure>, CheckerFault> {
        for (index, (case, problem)) in problems.iter().enumerate() {
            let was_fresh = std::mem::take(&mut self.is_fresh);
            let reply = self.solver.ask(&problem.question);
            if let Some((_, next)) = problems.get(index + 1) {
                self.solver.foresee(&next.question);
            }
            let mut failure = judge_reply(case, problem, reply)?;
            if failure.is_some() && !was_fresh {
                self.refresh();
                failure = self.ask(case, problem)?;
            }
            if failure.is_some() {
                self.refresh();
                return Ok(failure);
            }
        }
        Ok(None)
    }

    /// Replaces `failure` by a smaller one of the same kind, greedily, while the fuel lasts.
    fn shrink(&mut self, exam: &Exam, failure: &mut Failure) -> Result<(), CheckerFault> {
        if failure.kind == FailureKind::TimeLimit {
            return Ok(());
        }
        let mut fuel = SHRINKING_FUEL;
        let mut tried = BTreeSet::from([failure.case.clone()]);
        let mut smallest = None;
        let mut candidates = (exam.shrink)(&failure.case).into_iter();
        while let Some(case) = candidates.next().filter(|_| fuel > 0) {
            if !tried.insert(case.clone()) {
                continue;
            }
            fuel -= 1;
            let Ok(problem) = (exam.pose)(&case) else { continue };
            let Some(found) = self.ask(&case, &problem)? else { continue };
            match found.kind {
                FailureKind::WrongAnswer | FailureKind::Panic => {}
                FailureKind::TimeLimit => break,
                _ => fuel = fuel.saturating_sub(FUEL_PER_DEATH),
            }
            if found.kind == failure.kind {
                candidates = (exam.shrink)(&case).into_iter();
                smallest = Some((case, problem));
            }
        }
        if let Some((case, problem)) = smallest {
            self.refresh();
            if let Some(found) = self.ask(&case, &problem)?.filter(|f| f.kind == failure.kind) {
                *failure = found;
            }
        }
        Ok(())
    }

    fn ask(&mut self, case: &str, problem: &Problem) -> Result<Option<Failure>, CheckerFault> {
        self.is_fresh = false;
        try_case(self.solver, case, problem)
    }

    fn refresh(&mut self) {
        if !self.is_fresh {
            self.solver.restart();
            self.is_fresh = true;
        }
    }
}
