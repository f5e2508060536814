//! The exam of `transform`.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use phasebook_core::theory::{BuildLl1, ComputeSets, END, Goal, Grammar, TransformGrammar, Word};
use phasebook_draw::theory;
use phasebook_grammar::transform::{Transform, left_recursive};
use phasebook_grammar::{derivation, first_follow::FirstFollow, ll1::Ll1, useless};
use phasebook_protocol::task::transform::{Question, Task};

use super::grammars::{self, Shape};
use super::{argument, language};
use crate::{Exam, Mistake, Problem, Skill};

pub const EXAM: Exam = Exam { id: "transform", skills: SKILLS, pose, shrink: grammars::shrink };

const MAX_ANSWER_SIZE: usize = 200_000;
const MAX_ANSWER_NONTERMINALS: usize = 2_000;
/// What the reference may use on a case.
const MAX_CASE_SIZE: usize = 5_000;
/// Words are compared up to the first length at which the language has this many.
const ENOUGH_WORDS: usize = 60;

const SMALL: Shape = Shape { nonterminals: 3, terminals: 3, alternatives: 2, ..Shape::PLAIN };

const SKILLS: &[Skill] = &[
    Skill {
        name: "direct left recursion",
        points: 3,
        curated: &[
            "// goal = no-left-recursion\nS -> S a | b",
            "// goal = no-left-recursion\nS -> a S | b",
            "// goal = no-left-recursion\nS -> S a | S b c | d | e f",
            "// goal = no-left-recursion\nS -> S a | ε",
            "// goal = no-left-recursion\nE -> E + T | T; T -> T * F | F; F -> ( E ) | id",
        ],
        generated: 10,
        generate: |rng| {
            let grammar = Shape { recursive: false, ..SMALL }.text(rng);
            format!("// goal = no-left-recursion\n{grammar}A -> A b B\nS -> S c\n")
        },
    },
    Skill {
        name: "indirect left recursion",
        points: 2,
        curated: &[
            "// goal = no-left-recursion\nS -> A a | b; A -> S c | d",
            "// goal = no-left-recursion\nS -> A a | b; A -> A c | S d | e",
            "// goal = no-left-recursion\nS -> A a | x; A -> B b | y; B -> S c | z",
        ],
        generated: 15,
        generate: |rng| left_recursive_case(SMALL, false, rng),
    },
    Skill {
        name: "left recursion behind ε-rules and cycles",
        points: 1,
        curated: &[
            "// goal = no-left-recursion\nS -> A S b | c; A -> a | ε",
            "// goal = no-left-recursion\nS -> A | a; A -> S | b",
            "// goal = no-left-recursion\nS -> S S | a | ε",
            "// goal = no-left-recursion\nS -> A S b | c; A -> ε",
            "// goal = no-left-recursion\nS -> S S | B; A -> S; B -> b | A",
        ],
        generated: 15,
        generate: |rng| left_recursive_case(Shape { empty: 50, length: 2, ..SMALL }, true, rng),
    },
    Skill {
        name: "common prefixes",
        points: 2,
        curated: &[
            "// goal = left-factored\nS -> a b | a c",
            "// goal = left-factored\nS -> a | a b",
            "// goal = left-factored\nS -> a b | c | a d | ε",
            "// goal = left-factored\nS -> i E t S | i E t S e S | a; E -> b",
        ],
        generated: 10,
        generate: |rng| factoring_case(Shape { length: 2, alternatives: 3, ..SMALL }, rng),
    },
    Skill {
        name: "prefixes within prefixes",
        points: 2,
        curated: &[
            "// goal = left-factored\nS -> a b c | a b d | a e",
            "// goal = left-factored\nS -> a b | a c | d e | d f",
            "// goal = left-factored\nS -> a | a a | a a a | a a b",
            "// goal = left-factored\nS -> A b | A c; A -> a x y | a x z | a",
        ],
        generated: 15,
        generate: |rng| {
            factoring_case(
                Shape { nonterminals: 2, terminals: 2, alternatives: 6, nested: 20, ..SMALL },
                rng,
            )
        },
    },
];

fn left_recursive_case(shape: Shape, may_have_cycles: bool, rng: &mut Rng) -> String {
    loop {
        let grammar = shape.generate(rng);
        let has_unit_rule = grammar
            .rules
            .values()
            .any(|rule| matches!(rule.rhs[..], [only] if only.nonterminal().is_some()));
        if left_recursive(&grammar).len() > 1 && (may_have_cycles || !has_unit_rule) {
            return format!("// goal = no-left-recursion\n{grammar}");
        }
    }
}

fn factoring_case(shape: Shape, rng: &mut Rng) -> String {
    format!("// goal = left-factored\n{}", shape.text(rng))
}

struct Expected {
    grammar: Grammar,
    goal: Goal,
    must_be_ll1: bool,
    /// The language's words up to `length`.
    words: Vec<Word>,
    length: usize,
}

fn pose(case: &str) -> Result<Problem, String> {
    let (grammar, goal) = (grammars::read_reduced(case)?, argument(case, "goal")?);
    let too_large = "the grammar is too large";
    let reference = Transform.transform(&grammar, goal, MAX_CASE_SIZE).ok_or(too_large)?;
    if grammar.terminals.len() > language::MAX_TERMINALS || mentions_end(&grammar) {
        return Err(too_large.into());
    }
    let (mut words, mut length) = (Vec::new(), 0);
    while length < language::MAX_LENGTH && (words.len() < ENOUGH_WORDS || length < 2) {
        length += 1;
        let most = 100 * ENOUGH_WORDS;
        words =
            language::words(&grammar, length, most).filter(|w| w.len() <= most).ok_or(too_large)?;
    }
    let must_be_ll1 = goal == Goal::LeftFactored && is_ll1(&reference);
    let question = Question { grammar: grammar.clone(), goal, max_size: MAX_ANSWER_SIZE };
    let expected = Expected { grammar, goal, must_be_ll1, words, length };
    Ok(Problem::new::<Task>(&question, move |found: Option<Grammar>| {
        let found = found.ok_or(Mistake::new("it gave up, though a small grammar will do"))?;
        expected.verify(&found)?;
        let verdict = expected.has_form(&found).and_then(|()| expected.has_words(&found));
        verdict.map_err(|mistake| {
            if found.size() < 200 { mistake.with("your grammar", &found) } else { mistake }
        })
    }))
}

impl Expected {
    fn verify(&self, found: &Grammar) -> Result<(), Mistake> {
        found.verify()?;
        Err(Mistake::new(if found.terminals != self.grammar.terminals || mentions_end(found) {
            "its terminals are not those that it was given, or a rule has `#`"
        } else if found.size() > MAX_ANSWER_SIZE
            || found.nonterminals.len() > MAX_ANSWER_NONTERMINALS
        {
            "the grammar is far larger than it needs to be"
        } else {
            return Ok(());
        }))
    }

    fn has_form(&self, found: &Grammar) -> Result<(), Mistake> {
        if self.goal == Goal::NoLeftRecursion {
            let Some(id) = left_recursive(found).pop_first() else { return Ok(()) };
            return Err(Mistake::new(format!("{} is left-recursive", found.name(id))));
        }
        let mut beginnings = BTreeMap::new();
        for (id, rule) in found.rules.iter() {
            if let Some(other) = beginnings.insert((rule.lhs, rule.rhs.first()), id) {
                let [first, second] = [other, id].map(|rule| found.show_rule(rule));
                return Err(Mistake::new(format!("`{first}` and `{second}` begin alike")));
            }
        }
        if self.must_be_ll1 && !is_ll1(found) {
            return Err(Mistake::new(
                "it is not LL(1), though factoring out the prefixes makes it so",
            ));
        }
        Ok(())
    }

    fn has_words(&self, found: &Grammar) -> Result<(), Mistake> {
        let words = language::words(found, self.length, self.words.len());
        let words = words.ok_or(Mistake::new("it has far too many derivations to be compared"))?;
        let [wanted, got] = [&self.words, &words].map(BTreeSet::from_iter);
        // A list that was cut short has an extra word, and may seem to lack others.
        let extra = words
            .iter()
            .find(|word| !wanted.contains(word))
            .map(|word| (word, found, "derives", "does not"));
        let lost = || {
            self.words
                .iter()
                .find(|word| !got.contains(word))
                .map(|word| (word, &self.grammar, "does not derive", "does"))
        };
        let Some((word, owner, yours, given)) = extra.or_else(lost) else { return Ok(()) };
        let shown = found.show(word);
        let mut mistake =
            Mistake::new(format!("it {yours} `{shown}`, which the given grammar {given}"));
        let trees = (owner.size() < 200)
            .then(|| derivation::of_first(owner, &[owner.start.into()], word, usize::MAX));
        if let Some(trees) = trees.flatten() {
            mistake.picture = theory::derivation(owner, &trees).svg();
            mistake = mistake.with("derivation", derivation::show(owner, &trees));
        }
        Err(mistake)
    }
}

fn mentions_end(grammar: &Grammar) -> bool {
    grammar.rules.values().any(|rule| rule.rhs.contains(&END.into()))
}

fn is_ll1(grammar: &Grammar) -> bool {
    useless::reduce(grammar).is_none_or(|reduced| {
        let table = Ll1.build(&reduced.grammar, &FirstFollow.compute(&reduced.grammar));
        table.rows.values().flat_map(|row| row.values()).all(|cell| cell.len() <= 1)
    })
}
