//! The exam of `first-follow`.

use phasebook_core::theory::{ComputeSets, Sets};
use phasebook_grammar::{first_follow::FirstFollow, useless::Shortest};
use phasebook_protocol::task::first_follow::{Question, Task};

use super::grammars::{self, Shape};
use crate::{Exam, Mistake, Problem, Skill};

pub const EXAM: Exam = Exam { id: "first-follow", skills: SKILLS, pose, shrink: grammars::shrink };

const SKILLS: &[Skill] = &[
    Skill {
        name: "plain rules",
        points: 2,
        curated: &["S -> a", "S -> A b; A -> a", "S -> A B C; A -> a a | a b; B -> A C; C -> c"],
        generated: 15,
        generate: |rng| Shape { recursive: false, ..Shape::PLAIN }.text(rng),
    },
    Skill {
        name: "nullable symbols",
        points: 3,
        curated: &[
            "S -> A b; A -> a | ε",
            "S -> A B c; A -> a; B -> b | ε",
            "S -> A B; A -> a; B -> b | ε",
            "S -> A B C d; A -> a | ε; B -> C C; C -> c | ε",
            "S -> A s; A -> B; B -> C; C -> ε",
        ],
        generated: 25,
        generate: |rng| Shape { recursive: false, ..Shape::NULLABLE }.text(rng),
    },
    Skill {
        name: "recursion",
        points: 2,
        curated: &[
            "S -> S a | b",
            "S -> A a | b; A -> S c | d",
            "S -> a S b S c | d",
            "E -> E + T | T; T -> T * F | F; F -> ( E ) | id",
        ],
        generated: 25,
        generate: |rng| Shape { nonterminals: 5, ..Shape::PLAIN }.text(rng),
    },
    Skill {
        name: "recursion through nullable symbols",
        points: 2,
        curated: &[
            "S -> L c; L -> L b | ε",
            "S -> P z; P -> x Q | ε; Q -> y P | ε",
            "Z -> d | X Y Z; Y -> ε | c; X -> Y | a",
            "E -> T E'; E' -> + T E' | ε; T -> F T'; T' -> * F T' | ε; F -> id | ( E )",
        ],
        generated: 35,
        generate: |rng| Shape { nonterminals: 6, terminals: 6, ..Shape::NULLABLE }.text(rng),
    },
    Skill {
        name: "unreachable symbols",
        points: 1,
        curated: &["S -> A a; A -> b | ε; U -> A b", "S -> a; U -> V b | S c; V -> U d | ε"],
        generated: 10,
        generate: |rng| Shape::NULLABLE.text(rng) + "U -> A u U | B C v | S\n",
    },
];

fn pose(case: &str) -> Result<Problem, String> {
    let grammar = grammars::read(case)?;
    let shortest = Shortest::new(&grammar);
    if grammar.nonterminals.ids().any(|id| shortest.length(id.into()).is_none()) {
        return Err("a nonterminal derives no word".into());
    }
    let expected = FirstFollow.compute(&grammar);
    Ok(Problem::new::<Task>(&Question { grammar: grammar.clone() }, move |found: Sets| {
        found.verify(&grammar)?;
        if found == expected {
            return Ok(());
        }
        let mistake = Mistake::new("the sets differ").with("expected", expected.show(&grammar));
        Err(mistake.with("found", found.show(&grammar)))
    }))
}
