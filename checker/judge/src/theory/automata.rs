//! The exams of `thompson`, `subset` and `minimize`.

use phasebook_automata::{minimize::Minimize, subset::Subset, thompson::Thompson};
use phasebook_core::theory::{BuildDfa, BuildNfa, Dfa, MinimizeDfa, Nfa, Token};
use phasebook_protocol::task::{minimize, subset, thompson};

use super::argument;
use super::compare::{self, showing};
use super::patterns::{self, MAX_CASE_STATES, Shape, shrink, tangle};
use crate::{Exam, Mistake, Problem, Skill};

pub const THOMPSON: Exam =
    Exam { id: "thompson", skills: THOMPSON_SKILLS, pose: pose_thompson, shrink };
pub const SUBSET: Exam = Exam { id: "subset", skills: SUBSET_SKILLS, pose: pose_subset, shrink };
pub const MINIMIZE: Exam =
    Exam { id: "minimize", skills: MINIMIZE_SKILLS, pose: pose_minimize, shrink };

const THOMPSON_SKILLS: &[Skill] = &[
    Skill {
        name: "sequences and choices",
        points: 2,
        curated: &["a", "ε", "[a-c]", "abc", "a|b|c", "a|ε", "(a|b)(c|d)", "a∅|b"],
        generated: 15,
        generate: |rng| Shape::PLAIN.generate(rng),
    },
    Skill {
        name: "repetition",
        points: 2,
        curated: &["a*", "a+", "a?", "(ab)*", "(ab)+", "(a|b)?c", "(a|b)*abb"],
        generated: 15,
        generate: |rng| Shape { size: 2, ..Shape::REPEATING }.generate(rng),
    },
    Skill {
        name: "loops that must not leak",
        points: 3,
        curated: &[
            "a*b*", "a+b+", "a*|b", "a+|b", "(a*b)*", "(ab*)*", "(a+b)?", "(ab+)?", "(a*)*",
            "(a|ε)+",
        ],
        generated: 30,
        generate: |rng| Shape { size: 6, ..Shape::REPEATING }.generate(rng),
    },
    Skill {
        name: "counted repetition",
        points: 2,
        curated: &["a{3}", "a{0}", "a{2,}", "a{0,2}", "(ab){1,3}", "(a+b){0,2}", "(a{2}){2,3}"],
        generated: 25,
        generate: |rng| Shape::COUNTING.generate(rng),
    },
    Skill {
        name: "linear size",
        points: 1,
        curated: &["(a|b)*a(a|b){8}", "((((((((a+b)+c)+d)+e)+f)+g)+h)+i)+", "(a?){60}", "[a-z]."],
        generated: 5,
        generate: |rng| Shape { size: 20, ..Shape::REPEATING }.generate(rng),
    },
];

fn pose_thompson(pattern: &str) -> Result<Problem, String> {
    let regex = patterns::regex(pattern)?;
    let (expected, size) = (patterns::determinize(&Thompson.build(&regex))?, regex.size());
    Ok(Problem::new::<thompson::Task>(&thompson::Question { regex }, move |nfa: Nfa| {
        nfa.verify()?;
        has_thompsons_form(&nfa, size)
            .and_then(|()| {
                let dfa = Subset.build(&nfa, 20 * MAX_CASE_STATES);
                let dfa = dfa.ok_or(Mistake::new("its DFA is far larger than the pattern's"))?;
                compare::languages(&expected, &dfa)
            })
            .map_err(|mistake| showing(mistake, "your NFA", &nfa))
    }))
}

fn has_thompsons_form(nfa: &Nfa, size: usize) -> Result<(), Mistake> {
    let tokens: Vec<Token> = nfa.states.values().filter_map(|state| state.accept).collect();
    let edges: usize =
        nfa.states.values().map(|state| state.epsilon.len() + state.edges.len()).sum();
    let too_many = |count, what, most| {
        format!("it has {count} {what}, and a tree of size {size} allows {most}")
    };
    Err(Mistake::new(match tokens[..] {
        _ if nfa.states.len() > 4 * size => too_many(nfa.states.len(), "states", 4 * size),
        _ if edges > 8 * size => too_many(edges, "edges", 8 * size),
        [Token(0)] => return Ok(()),
        [other] => format!("its accepting state has token {other} instead of 0"),
        _ => format!("it has {} accepting states instead of one", tokens.len()),
    }))
}

const SUBSET_SKILLS: &[Skill] = &[
    Skill {
        name: "ε-closures",
        points: 3,
        curated: &["a", "a|b", "a*", "a?b?c?", "ab|ac", "(a|b)*abb"],
        generated: 25,
        generate: |rng| Shape::REPEATING.generate(rng),
    },
    Skill {
        name: "automata of any shape",
        points: 2,
        curated: &[
            "(a*)*",
            "start q1\nq0: accept=0\nq1: a->q0 a->q1",
            "start q0\nq0: ε->q1\nq1: ε->q0 ε->q2 a->q0\nq2: ε->q2 b->q3\nq3: accept=0",
        ],
        generated: 25,
        generate: |rng| tangle(5, 1, false, rng).to_string(),
    },
    Skill {
        name: "overlapping classes",
        points: 2,
        curated: &["[a-c]x|[b-d]y", "ab|.c", "[^a]*a|b", r"[\x00-\xff]a|\xffb"],
        generated: 20,
        generate: |rng| Shape { size: 4, ..Shape::OVERLAPPING }.generate(rng),
    },
    Skill {
        name: "token priority",
        points: 2,
        curated: &[
            "if\n[a-z]+",
            "[a-z]+\nif\n[0-9]",
            "start q0\nq0: a->q1 a->q2 a->q3\nq1: accept=2\nq2: accept=1\nq3: accept=3",
        ],
        generated: 20,
        generate: |rng| tangle(5, 3, false, rng).to_string(),
    },
    Skill {
        name: "the state limit",
        points: 1,
        curated: &[
            "// max_states = 80\n(a|b)*a(a|b){4}",
            // States come two at a time, so the count steps over one of these two limits.
            "// max_states = 100\n(a|b)*a(a|b){9}",
            "// max_states = 101\n(a|b)*a(a|b){9}",
            "// max_states = 100\n(a|b)*a(a|b){30}",
        ],
        generated: 2,
        generate: |rng| format!("// max_states = 100\n(a|b)*b(a|b){{{}}}", rng.u8(25..35)),
    },
];

fn pose_subset(case: &str) -> Result<Problem, String> {
    let nfa = patterns::nfa(case)?;
    let max_states: usize = argument(case, "max_states").unwrap_or(2 * MAX_CASE_STATES);
    let expected = Subset.build(&nfa, max_states.min(2 * MAX_CASE_STATES));
    // The empty subset, for one, may or may not be counted, so near the limit either answer will do.
    let must_fit = expected.as_ref().is_some_and(|dfa| 2 * dfa.states.len() <= max_states);
    let question = subset::Question { nfa: nfa.clone(), max_states };
    Ok(Problem::new::<subset::Task>(&question, move |found: Option<Dfa>| {
        let Some(dfa) = found else {
            let gave_up = format!("it gave up, though the subsets are far fewer than {max_states}");
            return if must_fit { Err(Mistake::new(gave_up)) } else { Ok(()) };
        };
        dfa.verify()?;
        if dfa.states.len() > max_states {
            let states = dfa.states.len();
            return Err(Mistake::new(format!(
                "it has {states} states, past the limit of {max_states}"
            )));
        }
        // An answer can be smaller than the reference's, so that is given more room now.
        let roomy = expected.clone().or_else(|| patterns::determinize(&nfa).ok());
        let roomy = roomy.ok_or(Mistake::new("no DFA fits the limit, so it should give up"))?;
        compare::languages(&roomy, &dfa).map_err(|mistake| {
            showing(showing(mistake, "the NFA", &nfa), "your DFA", &dfa.to_nfa())
        })
    }))
}

const MINIMIZE_SKILLS: &[Skill] = &[
    Skill {
        name: "merging equivalent states",
        points: 3,
        curated: &["a|b", "a*", "ac|bc", "(a|b)*abb", "(a*|b*)*", "(a|b)*a(a|b){3}"],
        generated: 25,
        generate: |rng| Shape { size: 6, ..Shape::REPEATING }.generate(rng),
    },
    Skill {
        name: "long words and missing moves",
        points: 3,
        curated: &[
            "ab?|c",
            "a{9}|b",
            "(a{6})*|(a{4})*",
            "a+|b+c?",
            "x(a|b)*|y(a|b|c)*",
            "aaaab|baaab",
        ],
        generated: 30,
        generate: |rng| Shape { size: 5, atoms: &["a", "b"], ..Shape::COUNTING }.generate(rng),
    },
    Skill {
        name: "unreachable and dead states",
        points: 2,
        curated: &[
            "start q1\nq0: a->q0 accept=0\nq1: a->q2\nq2: accept=0",
            "start q0\nq0: a->q1 b->q2\nq1: accept=0\nq2: a->q2",
            "start q0\nq0: a->q1 b->q2\nq1: a->q3 accept=0\nq2: accept=0\nq3: b->q3",
            "start q0\nq0: a->q1\nq1: a->q0",
        ],
        generated: 30,
        generate: |rng| tangle(7, 1, true, rng).to_string(),
    },
    Skill {
        name: "tokens kept apart",
        points: 2,
        curated: &["a|c\nb", "if\n[a-z]+|0|1", "ac|bc\nad\nbd"],
        generated: 20,
        generate: |rng| Shape { size: 3, ..Shape::REPEATING }.lines(3, rng),
    },
];

fn pose_minimize(case: &str) -> Result<Problem, String> {
    let dfa = patterns::dfa(case)?;
    let expected = Minimize.minimize(&dfa);
    let question = minimize::Question { dfa: dfa.clone() };
    Ok(Problem::new::<minimize::Task>(&question, move |found: Dfa| {
        found.verify()?;
        compare::languages(&expected, &found)
            .and_then(|()| compare::sizes(&expected, &found, |state| state.to_string()))
            .map_err(|mistake| {
                showing(showing(mistake, "given", &dfa.to_nfa()), "yours", &found.to_nfa())
            })
    }))
}
