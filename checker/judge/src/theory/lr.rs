//! The exams of `slr` and `lalr`.

use phasebook_core::theory::{BuildLalr, BuildSlr, ComputeSets, Grammar, Lr0, LrTable, Sets};
use phasebook_grammar::first_follow::FirstFollow;
use phasebook_lr::{lalr::Lalr, slr::Slr, slr::lr0};
use phasebook_protocol::task::{lalr, slr};

use super::compare;
use super::grammars::{self, Shape, shrink};
use crate::{Exam, Mistake, Problem, Skill};

pub const SLR: Exam = Exam { id: "slr", skills: SLR_SKILLS, pose: pose_slr, shrink };
pub const LALR: Exam = Exam { id: "lalr", skills: LALR_SKILLS, pose: pose_lalr, shrink };

/// What the reference may use on a case.
const MAX_CASE_STATES: usize = 10_000;
const SMALL: Shape = Shape { nonterminals: 3, terminals: 3, ..Shape::PLAIN };
const SMALL_NULLABLE: Shape = Shape { nonterminals: 3, terminals: 3, ..Shape::NULLABLE };

const SLR_SKILLS: &[Skill] = &[
    Skill {
        name: "closures and gotos",
        points: 3,
        curated: &[
            "S -> a",
            "S -> a b | a c",
            "S -> A c; A -> B; B -> a | b",
            "S -> A a | b A c; A -> d",
        ],
        generated: 15,
        generate: |rng| Shape { recursive: false, ..Shape::PLAIN }.text(rng),
    },
    Skill {
        name: "recursion",
        points: 3,
        curated: &[
            "S -> S a | b",
            "S -> C C; C -> c C | d",
            "S -> a T | b U; T -> A | B; U -> B | A; A -> x y; B -> x z",
            "E -> E + T | T; T -> T * F | F; F -> ( E ) | id",
        ],
        generated: 20,
        generate: |rng| SMALL.text(rng),
    },
    Skill {
        name: "empty rules",
        points: 2,
        curated: &["S -> ε", "S -> a S b | ε", "S -> X Y; X -> x X | ε; Y -> y Y | ε"],
        generated: 20,
        generate: |rng| SMALL_NULLABLE.text(rng),
    },
    Skill {
        name: "conflicts",
        points: 2,
        curated: &[
            "E -> E + E | id",
            "S -> A | B; A -> a; B -> a",
            "S -> L = R | R; L -> * R | id; R -> L",
            "S -> A a A b | B b B a; A -> ε; B -> ε",
        ],
        generated: 15,
        generate: |rng| Shape { terminals: 2, ..SMALL_NULLABLE }.text(rng),
    },
];

const LALR_SKILLS: &[Skill] = &[
    Skill {
        name: "look-aheads from the context",
        points: 3,
        curated: &[
            "S -> a",
            "S -> A a | b A c | d c | b d a; A -> d",
            "S -> A B | b A c | d c; A -> d; B -> a | e",
        ],
        generated: 15,
        generate: |rng| Shape { recursive: false, ..Shape::PLAIN }.text(rng),
    },
    Skill {
        name: "look-aheads handed down",
        points: 2,
        curated: &[
            "S -> A x | y A z | d z; A -> B; B -> C; C -> d",
            "S -> L = R | R; L -> * R | id; R -> L",
            "S -> a A d | b B d | a B e | b A e | c f; A -> c; B -> c",
        ],
        generated: 15,
        generate: |rng| Shape { length: 2, nested: 65, ..Shape::PLAIN }.text(rng),
    },
    Skill {
        name: "nullable symbols",
        points: 3,
        curated: &[
            "S -> A a A b | B b B a; A -> ε; B -> ε",
            "S -> X Y; X -> x X | ε; Y -> y Y | ε",
            "S -> A B C d | e A f; A -> a | ε; B -> b | ε; C -> c | ε",
            "S -> T x | y T z; T -> A B; A -> a | ε; B -> b | ε",
        ],
        generated: 20,
        generate: |rng| SMALL_NULLABLE.text(rng),
    },
    Skill {
        name: "cycles",
        points: 2,
        curated: &[
            "S -> a A x | b B y | c z; A -> a B | c; B -> b A | d",
            "S -> A x | B y | C z | w A; A -> B | a; B -> C | b; C -> A | c",
            "S -> P x | q P y; P -> a Q | ε; Q -> b R | ε; R -> c P | d Q | ε",
        ],
        generated: 20,
        generate: |rng| {
            Shape { length: 2, terminals: 5, nonterminals: 5, ..Shape::NULLABLE }.text(rng)
        },
    },
];

fn pose_slr(case: &str) -> Result<Problem, String> {
    let (grammar, sets, automaton) = read(case)?;
    let expected = Slr.build(&grammar, &sets);
    let question = slr::Question { grammar: grammar.clone(), sets };
    Ok(Problem::new::<slr::Task>(&question, judge(grammar, automaton, expected)))
}

fn pose_lalr(case: &str) -> Result<Problem, String> {
    let (grammar, sets, automaton) = read(case)?;
    let expected = Lalr.build(&grammar, &sets, &automaton);
    let question = lalr::Question { grammar: grammar.clone(), sets, automaton: automaton.clone() };
    Ok(Problem::new::<lalr::Task>(&question, judge(grammar, automaton, expected)))
}

fn read(case: &str) -> Result<(Grammar, Sets, Lr0), String> {
    let grammar = grammars::read_reduced(case)?.augmented();
    let automaton = lr0(&grammar, MAX_CASE_STATES).ok_or("the automaton is too large")?;
    let sets = FirstFollow.compute(&grammar);
    Ok((grammar, sets, automaton))
}

fn judge(
    grammar: Grammar,
    automaton: Lr0,
    expected: LrTable,
) -> impl Fn(LrTable) -> Result<(), Mistake> {
    move |found| {
        found.verify(&grammar)?;
        compare::lr_tables(&grammar, &expected, &found, |state| {
            automaton.show_items(&grammar, state)
        })
    }
}
