//! Marking, tried on a toy exam, and what must hold of every real one.

use phasebook_core::support::on_large_stack;
use phasebook_judge::marking::{ExtraCase, FailureKind, Marks, Paper, mark_phases};
use phasebook_judge::{Exam, Mistake, Problem, Skill, exams};
use phasebook_pipeline::Phases;
use phasebook_protocol::{Fault, Reply, Solver, Task};

/// Preparing a paper also poses every curated case.
#[test]
fn every_reference_gets_ten_out_of_ten() {
    let mark_all = || {
        let phases = Phases::reference();
        // The answers to `llvm` are run by another program, so the command's own tests mark it.
        for exam in exams().into_iter().filter(|exam| exam.id != "llvm") {
            for seed in 0..3 {
                let marks = mark_phases(exam.id, &phases, seed).unwrap();
                assert!(marks.passed(), "{}, seed {seed}: {marks}", exam.id);
                assert_eq!(marks.score(), 10, "{}", exam.id);
            }
        }
    };
    on_large_stack(mark_all);
}

#[test]
fn a_failed_skill_loses_its_points_and_is_shrunk() {
    let marks = mark(|number| Ok(if number < 17 { 2 * number } else { 0 })).unwrap();
    assert_eq!((marks.score(), marks.max_score()), (4, 10));
    let cases: Vec<_> = marks.failures().map(|(skill, failure)| (skill, &*failure.case)).collect();
    assert_eq!(cases, [("large", "17")]);
}

#[test]
fn shrinking_keeps_the_kind_of_failure() {
    let marks = mark(|number| if number < 30 { Ok(1) } else { Err(Fault::Panic("no".into())) });
    let failure = marks.unwrap().skills.remove(1).failure.unwrap();
    assert_eq!((failure.kind, &*failure.case), (FailureKind::Panic, "30"));
}

#[test]
fn a_fault_of_the_checker_is_no_mark() {
    assert_eq!(mark(|_| Err(Fault::Checker("disk full".into()))), Err("disk full".into()));
}

#[test]
fn a_runaway_is_asked_once_for_each_skill() {
    let mut asked = 0;
    let marks = mark(|_| {
        asked += 1;
        Err(Fault::TimeLimit)
    });
    assert_eq!((marks.unwrap().score(), asked), (0, 2));
}

#[test]
fn a_failure_that_needs_earlier_questions_does_not_count() {
    struct Tiring(u32);
    impl Solver for Tiring {
        fn ask(&mut self, question: &str) -> Reply {
            self.0 += 1;
            let answer = if self.0 > 3 { 1 } else { 2 * question.parse::<u32>().unwrap() };
            Reply { answer: Ok(answer.to_string()), printed: String::new() }
        }
        fn restart(&mut self) {
            self.0 = 0;
        }
    }
    assert!(Paper::new(DOUBLE, 1, &[]).unwrap().mark(&mut Tiring(0)).unwrap().passed());
}

#[test]
fn the_seed_and_the_extra_cases_decide_the_paper() {
    let cases = |seed, extra: &[ExtraCase]| {
        let paper = Paper::new(DOUBLE, seed, extra)?;
        Ok(paper.problems().map(|(case, _)| case.clone()).collect::<Vec<_>>())
    };
    let extra = |skill: &str, text: &str| [ExtraCase { skill: skill.into(), text: text.into() }];
    let first: Result<_, phasebook_judge::marking::CheckerFault> = cases(1, &[]);
    assert_eq!(first, cases(1, &[]));
    assert_ne!(first, cases(2, &[]));
    assert!(cases(1, &extra("large", "5000")).unwrap().contains(&"5000".to_owned()));
    assert!(cases(1, &extra("large", "many")).is_err());
    assert!(cases(1, &extra("huge", "5000")).is_err());
}

fn mark(mut double: impl FnMut(u32) -> Result<u32, Fault>) -> Result<Marks, String> {
    let mut solver = |question: &str| Ok(double(question.parse().unwrap())?.to_string());
    Paper::new(DOUBLE, 1, &[]).unwrap().mark(&mut solver).map_err(|fault| fault.0)
}

const DOUBLE: Exam = Exam {
    id: Double::ID,
    skills: &[
        Skill { name: "small", points: 4, curated: &["1"], generated: 5, generate: small },
        Skill { name: "large", points: 6, curated: &["99"], generated: 9, generate: large },
    ],
    pose: |case| {
        let number: u32 = case.parse().map_err(|_| "not a number")?;
        Ok(Problem::new::<Double>(&number, move |answer| {
            if answer == 2 * number { Ok(()) } else { Err(Mistake::new("not the double")) }
        }))
    },
    shrink: |case| {
        let number: u32 = case.parse().unwrap();
        vec![(number / 2).to_string(), number.saturating_sub(1).to_string()]
    },
};

fn small(rng: &mut fastrand::Rng) -> String {
    rng.u32(..10).to_string()
}

fn large(rng: &mut fastrand::Rng) -> String {
    rng.u32(100..1000).to_string()
}

struct Double;

impl Task for Double {
    const ID: &str = "double";
    type Phase = ();
    type Question = u32;
    type Answer = u32;

    fn solve(_: &(), number: u32) -> u32 {
        2 * number
    }
}
