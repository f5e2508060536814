//! The exam of `regex-parse`.

use fastrand::Rng;
use phasebook_automata::regex_parse::RegexParse;
use phasebook_automata::subset::Subset;
use phasebook_automata::thompson::Thompson;
use phasebook_core::theory::{
    BuildDfa, BuildNfa, Dfa, ParseRegex, Regex, RegexError, RegexErrorKind,
};
use phasebook_draw::theory;
use phasebook_protocol::task::regex_parse::{Question, Task};

use super::compare;
use super::patterns::{self, Shape};
use crate::{Exam, Mistake, Problem, Skill};

pub const EXAM: Exam = Exam { id: "regex-parse", skills: SKILLS, pose, shrink: patterns::shorten };

/// Leaves room for a solution that spells out every class and count.
const MAX_ANSWER_SIZE: usize = 100_000;

/// More groups than may be nested, for a parser that counts how deep it is but never counts down.
const MANY_GROUPS: &str = "\
    ((((((((((a))))))))))((((((((((a))))))))))((((((((((a))))))))))((((((((((a))))))))))\
    ((((((((((a))))))))))((((((((((a))))))))))((((((((((a))))))))))((((((((((a))))))))))\
    ((((((((((a))))))))))((((((((((a))))))))))((((((((((a))))))))))((((((((((a))))))))))\
    ((((((((((a))))))))))((((((((((a))))))))))((((((((((a))))))))))((((((((((a))))))))))\
    ((((((((((a))))))))))((((((((((a))))))))))((((((((((a))))))))))((((((((((a))))))))))\
    ((((((((((a))))))))))((((((((((a))))))))))((((((((((a))))))))))((((((((((a))))))))))\
    ((((((((((a))))))))))((((((((((a))))))))))";

const SKILLS: &[Skill] = &[
    Skill {
        name: "precedence",
        points: 2,
        curated: &[
            "a",
            "ab",
            "a|b",
            "ab|c",
            "a|bc",
            "ab*",
            "(ab)*",
            "a(b|c)d",
            "a|b|c",
            "((a))",
            MANY_GROUPS,
        ],
        generated: 20,
        generate: |rng| Shape { postfixes: &["*"], ..Shape::PLAIN }.generate(rng),
    },
    Skill {
        name: "repetitions",
        points: 2,
        curated: &[
            "a+", "a?", "a+?b", "a**", "a{3}", "a{2,}", "ab{2,3}", "a{0}b", "a{12}", "a{2}{3}",
            "a{2}*",
        ],
        generated: 20,
        generate: |rng| Shape::COUNTING.generate(rng),
    },
    Skill {
        name: "classes",
        points: 2,
        curated: &[
            "[ab]",
            "[a-c]",
            "[a-a]",
            ".",
            "[^a]",
            "[a-cx-z0]",
            "[]a]",
            "[^]a]",
            "[-a]",
            "[a-]",
            "[^-a]",
            "[a^]",
            "[[:a]",
            "[[::]",
            "[.*(|]",
            "[\"]",
            "a]",
            "a}",
        ],
        generated: 15,
        generate: |rng| {
            let atoms =
                &["a", ".", "[ab]", "[^a]", "[a-d]", "[^b-d0]", "[]+]", "[+-]", "[0-9a-f_]"];
            Shape { atoms, size: 3, ..Shape::REPEATING }.generate(rng)
        },
    },
    Skill {
        name: "escapes and strings",
        points: 2,
        curated: &[
            r"\*",
            r"\n\t\r",
            r"\\",
            r"a\ b",
            r"\x41b",
            r"\xfF",
            r"[0-9]*\.[0-9]+|[0-9]+\.",
            r#""a*|b""#,
            r#""ab"*"#,
            r#"a""b"#,
            r#""a\"\n ""#,
            r"[\]\n]",
            r"[a\-z]",
            r"[\x41-\x43]",
        ],
        generated: 15,
        generate: |rng| {
            let atoms =
                &["a", r"\.", r"\(", r"\n", r"\x62", r#""a|""#, r#""(.""#, r"[\t\\]", r"\["];
            Shape { atoms, size: 3, ..Shape::REPEATING }.generate(rng)
        },
    },
    Skill {
        name: "errors",
        points: 2,
        curated: &[
            "(a)", "*a", "a|", "a||b", "()", "", "(a", "a(b(c)", "((a", "a)", "(a))b", "a[bc",
            "[]", "a\"b", "a[z-a]", "a{2,1}", "a{", "a{,2}", "a{2", "a{x}", "{2}", "a\\", r"a\xg",
        ],
        generated: 25,
        generate: damaged,
    },
];

/// A pattern with one character more or fewer.
fn damaged(rng: &mut Rng) -> String {
    let atoms = &["a", "b", "[a-c]", r#""b""#];
    let mut pattern = Shape { atoms, postfixes: &["*", "?", "{1,2}"], size: 4 }.generate(rng);
    let at = rng.usize(..pattern.len());
    match rng.choice(['(', ')', '[', '|', '*', '"', '{']).filter(|_| rng.bool()) {
        Some(mark) => pattern.insert(at, mark),
        None => _ = pattern.remove(at),
    }
    pattern
}

fn pose(pattern: &str) -> Result<Problem, String> {
    let expected = match RegexParse.parse(pattern) {
        _ if !is_in_contract(pattern) => return Err("the exercise leaves this syntax out".into()),
        Ok(_) => Ok(patterns::determinize(&Thompson.build(&patterns::regex(pattern)?))?),
        Err(error) if error.kind == RegexErrorKind::Unsupported => return Err(error.to_string()),
        Err(error) => Err(error),
    };
    let question = Question { pattern: pattern.to_owned() };
    let pattern = pattern.to_owned();
    Ok(Problem::new::<Task>(&question, move |found: Result<Regex, RegexError>| {
        let shown = |error: &RegexError| {
            let indent = " ".repeat(error.at.min(pattern.len()));
            format!("{pattern}\n{indent}^ {} at offset {}", error.kind, error.at)
        };
        match (&expected, &found) {
            (Ok(dfa), Ok(regex)) => same_words(dfa, regex),
            (Err(wanted), Err(got)) if (wanted.kind, wanted.at) == (got.kind, got.at) => Ok(()),
            (Ok(_), Err(got)) => {
                Err(Mistake::new("it refuses a valid pattern").with("found", shown(got)))
            }
            (Err(wanted), Ok(_)) => {
                Err(Mistake::new(format!("it accepts a broken pattern: {}", wanted.message))
                    .with("expected", shown(wanted)))
            }
            (Err(wanted), Err(got)) => Err(Mistake::new("the error has the wrong kind or place")
                .with("expected", shown(wanted))
                .with("found", shown(got))),
        }
    }))
}

fn same_words(expected: &Dfa, regex: &Regex) -> Result<(), Mistake> {
    regex.verify()?;
    let nfa = (regex.size() <= MAX_ANSWER_SIZE).then(|| Thompson.build(regex));
    let dfa = nfa.and_then(|nfa| Subset.build(&nfa, MAX_ANSWER_SIZE));
    let dfa = dfa.ok_or(Mistake::new("the tree is far larger than the pattern calls for"))?;
    compare::languages(expected, &dfa).map_err(|mistake| match regex.size() {
        ..100 => {
            Mistake { picture: theory::regex(regex).svg(), ..mistake.with("your tree", regex) }
        }
        _ => mistake,
    })
}

/// Whether the trait's documentation settles what the pattern means. The reference reads more.
fn is_in_contract(pattern: &str) -> bool {
    let beyond = ["(?", "{-}", "{+}", "--", "]-"].iter().any(|mark| pattern.contains(mark));
    let mut names = pattern.split("[:").skip(1).filter_map(|rest| rest.split_once(":]"));
    let has_named_class = names.any(|(name, _)| !name.is_empty());
    let is_anchored = pattern.starts_with('^') || pattern.ends_with('$');
    let has_chained_range =
        pattern.as_bytes().windows(4).any(|w| w[0] == b'-' && w[2] == b'-' && w[3] != b']');
    let unescaped = pattern.replace(r"\\", "");
    let mut escapes = unescaped.split('\\').skip(1).map(str::as_bytes);
    let is_known = |escape: &[u8]| match escape {
        [b'x', rest @ ..] => rest.iter().take(2).take_while(|c| c.is_ascii_hexdigit()).count() != 1,
        [next, ..] => b"ntr".contains(next) || !next.is_ascii_alphanumeric(),
        [] => true,
    };
    pattern.is_ascii()
        && !beyond
        && !has_named_class
        && !is_anchored
        && !has_chained_range
        && escapes.all(is_known)
}
