//! The exam of `ll1`.

use phasebook_core::theory::{BuildLl1, ComputeSets, LlTable};
use phasebook_grammar::{first_follow::FirstFollow, ll1::Ll1};
use phasebook_protocol::task::ll1::{Question, Task};

use super::compare;
use super::grammars::{self, Shape};
use crate::{Exam, Problem, Skill};

pub const EXAM: Exam = Exam { id: "ll1", skills: SKILLS, pose, shrink: grammars::shrink };

const SKILLS: &[Skill] = &[
    Skill {
        name: "what a rule begins with",
        points: 3,
        curated: &[
            "S -> a",
            "S -> a S | b",
            "S -> A c | d; A -> a | b",
            "S -> A B; A -> a; B -> b",
        ],
        generated: 15,
        generate: |rng| Shape { alternatives: 1, recursive: false, ..Shape::PLAIN }.text(rng),
    },
    Skill {
        name: "empty rules",
        points: 2,
        curated: &["S -> a S | ε", "S -> a A b; A -> c | ε", "S -> a A b | b A c; A -> d | ε"],
        generated: 20,
        generate: |rng| Shape { nested: 35, terminals: 8, ..Shape::NULLABLE }.text(rng),
    },
    Skill {
        name: "right sides that can vanish",
        points: 3,
        curated: &[
            "S -> A B c; A -> a | ε; B -> b | ε",
            "S -> A c; A -> B C; B -> a | ε; C -> b | ε",
            "S -> A c; A -> B d; B -> a | ε",
            "E -> T E'; E' -> + T E' | ε; T -> F T'; T' -> * F T' | ε; F -> id | ( E )",
        ],
        generated: 30,
        generate: |rng| Shape { nonterminals: 5, terminals: 8, ..Shape::NULLABLE }.text(rng),
    },
    Skill {
        name: "conflicts",
        points: 2,
        curated: &["S -> a b | a c | a", "S -> S a | b", "S -> i S E | a; E -> e S | ε"],
        generated: 20,
        generate: |rng| Shape { terminals: 2, ..Shape::NULLABLE }.text(rng),
    },
];

fn pose(case: &str) -> Result<Problem, String> {
    let grammar = grammars::read_reduced(case)?;
    let sets = FirstFollow.compute(&grammar);
    let expected = Ll1.build(&grammar, &sets);
    let question = Question { grammar: grammar.clone(), sets: sets.clone() };
    Ok(Problem::new::<Task>(&question, move |found: LlTable| {
        found.verify(&grammar)?;
        compare::ll_tables(&grammar, &sets, &expected, &found)
    }))
}
