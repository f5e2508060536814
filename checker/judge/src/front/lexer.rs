//! The lexer's exam: the same tokens in the same places, whatever the symbols' numbers.

use fastrand::Rng;
use phasebook_core::front::{Token, TokenKind, Tokens};
use phasebook_pipeline::front::Front;
use phasebook_protocol::task::lexer::{Question, Task};

use super::rejection::{self, errors_at_their_own_places, point_at};
use crate::programs::{Shape, generate};
use crate::{Exam, Mistake, Problem, Skill};

pub const EXAM: Exam = Exam { id: "lexer", skills: SKILLS, pose, shrink };

const SKILLS: &[Skill] = &[
    Skill {
        name: "words and the string table",
        points: 2,
        curated: &[
            "x",
            "def f",
            "a b a",
            "iffy if i",
            "_tmp x_1 Def DEF",
            "binary def else enum extern false for if in pub then true unary var while",
        ],
        generated: 15,
        generate: |rng| {
            soup(rng, &["a", "b", "if", "in", "t", "_", "Z", "x1", "def", " ", " ", " "])
        },
    },
    Skill {
        name: "numbers",
        points: 2,
        curated: &[
            "12",
            "1.5",
            ".5 5.",
            "1e3 1E+3 1e-3 5.e2 .5e2",
            "1else 2e 3e+ 4e-x",
            "x1.5 007",
            "18446744073709551615 18446744073709551616 1e999",
            "0.1 0.30000000000000004 123456789.123456789e-5",
        ],
        generated: 25,
        generate: |rng| soup(rng, &["1", "20", " .5", " 3.", "e", "E", "e-", "e+", "7", " "]),
    },
    Skill {
        name: "punctuation",
        points: 2,
        curated: &[
            "(a, b)",
            "a<=b",
            "== != <= >= && || ->",
            "= = ! < > & | -",
            "===",
            "a<-1 =>",
            "Day.Monday",
            "@$^~?\\'\"`[]{}%",
        ],
        generated: 20,
        generate: |rng| {
            soup(rng, &["=", "!", "<", ">", "&", "|", "-", "(", ".", ";", "*", "a", " "])
        },
    },
    Skill {
        name: "comments and white space",
        points: 1,
        curated: &[
            "",
            "a # b\nc",
            "a #",
            "a\r\nb\tc",
            "a\x0bb\x0cc",
            "# one\n  # two\nx ",
            "a # größe\nb",
            "a # b\rc",
            "a#b\n\n",
        ],
        generated: 15,
        generate: |rng| soup(rng, &["#", "\n", "\r\n", "\t", " ", "a", "1", "+"]),
    },
    Skill {
        name: "errors",
        points: 2,
        curated: &["1.2", "1.2.3", "a é b", "1..2", "× 1.2.3 ÷", "x = “y”", "a\u{1}b", "+€"],
        generated: 20,
        generate: |rng| soup(rng, &["1", ".", "é", "→", "a", " ", "<", "2.5"]),
    },
    Skill {
        name: "whole programs",
        points: 1,
        curated: &[],
        generated: 10,
        generate: |rng| generate(rng, &Shape::SMALL),
    },
];

fn soup(rng: &mut Rng, pieces: &[&str]) -> String {
    (0..rng.usize(2..12)).map(|_| pieces[rng.usize(..pieces.len())]).collect()
}

fn shrink(text: &str) -> Vec<String> {
    let without = |(index, character): (usize, char)| {
        [&text[..index], &text[index + character.len_utf8()..]].concat()
    };
    let halves = [
        0..text.floor_char_boundary(text.len() / 2),
        text.ceil_char_boundary(text.len().div_ceil(2))..text.len(),
    ];
    let halves = halves.into_iter().filter(|_| !text.is_empty()).map(|half| text[half].to_owned());
    halves.chain(text.char_indices().map(without)).collect()
}

fn pose(source: &str) -> Result<Problem, String> {
    let expected = errors_at_their_own_places(Front::reference().lexer.lex(source));
    let source = source.to_owned();
    Ok(Problem::new::<Task>(&Question { source: source.clone() }, move |found| {
        rejection::judge(
            &source,
            &expected,
            found,
            |_| false,
            |expected, found| compare(&source, expected, &found),
        )
    }))
}

fn compare(source: &str, expected: &Tokens, found: &Tokens) -> Result<(), Mistake> {
    found.verify()?;
    // Both end at their first `End`, so if their lengths differ, some pair does.
    for (ours, theirs) in expected.tokens.iter().zip(&found.tokens) {
        let same_kind = match (ours.kind, theirs.kind) {
            (TokenKind::Name(ours), TokenKind::Name(theirs)) => {
                expected.names[ours] == found.names[theirs]
            }
            (ours, theirs) => ours == theirs,
        };
        if !same_kind || ours.span != theirs.span {
            let show = |tokens: &Tokens, &Token { kind, span }: &Token| {
                point_at(
                    source,
                    span,
                    &format!("{}, at bytes {:?}", tokens.describe(kind), span.range()),
                )
            };
            let mistake = Mistake::new(if same_kind {
                "a token has the wrong span"
            } else {
                "a token differs"
            });
            return Err(mistake
                .with("expected", show(expected, ours))
                .with("found", show(found, theirs)));
        }
    }
    Ok(())
}
