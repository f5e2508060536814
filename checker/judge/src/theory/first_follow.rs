//! The exams of `first-follow` and `first-follow-k`.

use fastrand::Rng;
use phasebook_core::theory::{ComputeSets, ComputeSetsK, Sets, SetsK};
use phasebook_grammar::first_follow::FirstFollow;
use phasebook_grammar::first_follow_k::FirstFollowK;
use phasebook_grammar::useless::Shortest;
use phasebook_protocol::task::{first_follow, first_follow_k};

use super::grammars::{self, Shape};
use super::{argument, compare};
use crate::{Exam, Mistake, Problem, Skill};

pub const EXAM: Exam = Exam { id: "first-follow", skills: SKILLS, pose, shrink: grammars::shrink };
pub const EXAM_K: Exam =
    Exam { id: "first-follow-k", skills: SKILLS_K, pose: pose_k, shrink: grammars::shrink };

/// What the reference may use on a case. A solution is allowed far more.
const MAX_CASE_WORDS: usize = 200_000;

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

const SKILLS_K: &[Skill] = &[
    Skill {
        name: "words cut to k symbols",
        points: 2,
        curated: &[
            "// k = 2\nS -> a b a",
            "// k = 3\nS -> a b a",
            "// k = 4\nS -> a b a",
            "// k = 1\nS -> A b; A -> a a",
            "// k = 2\nS -> A B C; A -> a a | a b; B -> A C; C -> c",
        ],
        generated: 20,
        generate: |rng| with_k(Shape { recursive: false, ..Shape::PLAIN }, rng),
    },
    Skill {
        name: "short and empty words",
        points: 3,
        curated: &[
            "// k = 2\nS -> A; A -> a | ε",
            "// k = 2\nS -> A B c; A -> a | ε; B -> b | ε",
            "// k = 3\nS -> A A b; A -> B | a; B -> c | ε",
            "// k = 2\nS -> a A a a | b A b a; A -> b | ε",
        ],
        generated: 25,
        generate: |rng| with_k(Shape { recursive: false, ..Shape::NULLABLE }, rng),
    },
    Skill {
        name: "recursion",
        points: 3,
        curated: &[
            "// k = 3\nS -> S a | b",
            "// k = 4\nS -> a S b | c",
            "// k = 2\nS -> A a | b; A -> S c | d",
            "// k = 2\nE -> E + T | T; T -> T * F | F; F -> ( E ) | id",
        ],
        generated: 20,
        generate: |rng| with_k(Shape { terminals: 3, ..Shape::PLAIN }, rng),
    },
    Skill {
        name: "recursion through nullable symbols",
        points: 2,
        curated: &[
            "// k = 3\nS -> L c; L -> L b | ε",
            "// k = 2\nS -> P z; P -> x Q | ε; Q -> y P | ε",
            "// k = 5\nS -> S S | ( S ) | ε",
            "// k = 2\nE -> T E'; E' -> + T E' | ε; T -> F T'; T' -> * F T' | ε; F -> id | ( E )",
        ],
        generated: 20,
        generate: |rng| with_k(Shape { terminals: 2, ..Shape::NULLABLE }, rng),
    },
];

fn with_k(shape: Shape, rng: &mut Rng) -> String {
    format!("// k = {}\n{}", rng.usize(2..=3), shape.text(rng))
}

fn pose(case: &str) -> Result<Problem, String> {
    let mut grammar = grammars::read(case)?;
    let shortest = Shortest::new(&grammar);
    if grammar.nonterminals.ids().any(|id| shortest.length(id.into()).is_none()) {
        grammar = grammars::read_reduced(case)?;
    }
    let expected = FirstFollow.compute(&grammar).to_words();
    let question = first_follow::Question { grammar: grammar.clone() };
    Ok(Problem::new::<first_follow::Task>(&question, move |found: Sets| {
        found.verify(&grammar)?;
        compare::sets(&grammar, 1, &expected, &found.to_words())
    }))
}

fn pose_k(case: &str) -> Result<Problem, String> {
    let (grammar, k) = (grammars::read_reduced(case)?, argument(case, "k")?);
    let expected = (k > 0).then(|| FirstFollowK.compute(&grammar, k, MAX_CASE_WORDS)).flatten();
    let expected = expected.ok_or("k is 0, or the sets are too large")?;
    let max_words = 1_000 * MAX_CASE_WORDS;
    let question = first_follow_k::Question { grammar: grammar.clone(), k, max_words };
    Ok(Problem::new::<first_follow_k::Task>(&question, move |found: Option<SetsK>| {
        let found =
            found.ok_or(Mistake::new("it gave up, though the sets are within the limit"))?;
        found.verify(&grammar)?;
        compare::sets(&grammar, k, &expected, &found)
    }))
}
