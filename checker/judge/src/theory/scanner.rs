//! The exam of `scanner`. A case is a pattern for each token, and the input as a JSON string.

use fastrand::Rng;
use phasebook_automata::minimize::Minimize;
use phasebook_core::theory::{Lexeme, MinimizeDfa, Scan};
use phasebook_protocol::task::scanner::{Question, Task};
use phasebook_protocol::{decode, encode};
use phasebook_scanner::scanner::Scanner;

use super::compare::quoted;
use super::patterns::{self, Shape};
use super::{argument, split_arguments};
use crate::{Exam, Mistake, Problem, Skill};

pub const EXAM: Exam = Exam { id: "scanner", skills: SKILLS, pose, shrink };

const SKILLS: &[Skill] = &[
    Skill {
        name: "longest match",
        points: 3,
        curated: &[
            "// input = \"a\"\na",
            "// input = \"\"\na",
            "// input = \"<=<\"\n<\n<=",
            "// input = \"if iffy i\"\nif\n[a-z]+\n\\ ",
        ],
        generated: 15,
        generate: |rng| case(&["a+", "b+", "a+b*"][..], "ab", rng),
    },
    Skill {
        name: "backing up",
        points: 3,
        curated: &[
            "// input = \"..a\"\n\\.\n\\.\\.\\.\na",
            "// input = \"1..2\"\n[0-9]+\n[0-9]+\\.[0-9]+\n\\.\\.",
            "// input = \"abcab\"\n[abc]\nabcabc",
            "// input = \"aaaaa\"\na\na*b",
        ],
        generated: 30,
        generate: |rng| {
            case(&[&Shape { size: 4, ..Shape::PLAIN }.lines(3, rng), "[abc]"], "abc", rng)
        },
    },
    Skill {
        name: "bytes that nothing matches",
        points: 2,
        curated: &[
            "// input = \"a?a\"\na",
            "// input = \"??\"\na",
            "// input = \"aab\"\nab",
            "// input = \"aba\"\nabc\nb",
            "// input = \"aéa\"\na",
            "// input = \"éa\"\né\na",
        ],
        generated: 25,
        generate: |rng| case(&[&Shape { size: 3, ..Shape::PLAIN }.lines(2, rng)], "abc?", rng),
    },
    Skill {
        name: "patterns that match the empty word",
        points: 2,
        curated: &[
            "// input = \"aab\"\na*",
            "// input = \"baab\"\na*\nb",
            "// input = \"aba\"\n(ab)*",
        ],
        generated: 25,
        generate: |rng| {
            case(&[&Shape { size: 3, ..Shape::REPEATING }.lines(2, rng), "(ab)*"], "abc", rng)
        },
    },
];

fn case(rules: &[&str], letters: &str, rng: &mut Rng) -> String {
    let letters = Vec::from_iter(letters.chars());
    let input: String = (0..16).map(|_| letters[rng.usize(..letters.len())]).collect();
    format!("// input = {}\n{}", encode(&input), rules.join("\n"))
}

fn input(case: &str) -> Result<String, String> {
    decode(&argument::<String>(case, "input")?)
}

fn pose(case: &str) -> Result<Problem, String> {
    let (dfa, input) = (Minimize.minimize(&patterns::dfa(case)?), input(case)?);
    let expected = Scanner.scan(&dfa, &input);
    let question = Question { dfa, input: input.clone() };
    Ok(Problem::new::<Task>(&question, move |found: Vec<Lexeme>| {
        let differs = |&index: &usize| expected.get(index) != found.get(index);
        let Some(index) = (0..=expected.len()).find(differs) else { return Ok(()) };
        let (wanted, got) = (expected.get(index), found.get(index));
        let cause = match wanted {
            Some(Lexeme { token: Some(_), .. }) => "is not the longest match there",
            Some(_) => "should be one byte with no token, as nothing matches there",
            None => "comes after the end of the input",
        };
        Err(Mistake::new(format!("lexeme {index} {cause}"))
            .with("expected", show(&input, wanted))
            .with("found", show(&input, got)))
    }))
}

/// The input, with the lexeme underlined.
fn show(input: &str, lexeme: Option<&Lexeme>) -> String {
    let Some(&Lexeme { token, start, end }) = lexeme else { return "no more lexemes".into() };
    let token = token.map_or("no token".into(), |token| format!("token {token}"));
    let width = |range| Some(quoted(input.as_bytes().get(range)?).len() - 2);
    match (width(0..start), width(start..end)) {
        (Some(before), Some(own)) => {
            let (text, indent, line) =
                (quoted(input.as_bytes()), " ".repeat(before + 1), "^".repeat(own));
            format!("{text}\n{indent}{line} {start}..{end}, {token}")
        }
        _ => format!("{start}..{end}, which is not within the input"),
    }
}

fn shrink(case: &str) -> Vec<String> {
    let rules = split_arguments(case).1.join("\n");
    let inputs = patterns::shorten(&input(case).unwrap_or_default());
    let shorter = inputs.iter().map(|input| format!("// input = {}\n{rules}", encode(input)));
    shorter.chain(patterns::shrink(case)).collect()
}
